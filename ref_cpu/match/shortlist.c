#include "ref_cpu/match/shortlist.h"

static bool better(const cvp_candidate *a, const cvp_candidate *b) {
    if (a->score != b->score)
        return a->score < b->score;
    return a->image != b->image ? a->image < b->image : a->row < b->row;
}

static void replace_top(cvp_candidate *heap, int64_t size, cvp_candidate candidate) {
    int64_t at = 0;
    for (int64_t child = 1; child < size; at = child, child = 2 * child + 1) {
        if (child + 1 < size && better(&heap[child], &heap[child + 1]))
            child++;
        if (!better(&candidate, &heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = candidate;
}

void cvp_shortlist_offer(cvp_shortlist *list, cvp_candidate candidate) {
    cvp_candidate *heap = list->entries;
    if (list->size < list->capacity) {
        int32_t at = list->size++;
        for (; at > 0 && better(&heap[(at - 1) / 2], &candidate); at = (at - 1) / 2)
            heap[at] = heap[(at - 1) / 2];
        heap[at] = candidate;
    } else if (list->size > 0 && better(&candidate, &heap[0])) {
        replace_top(heap, list->size, candidate);
    }
}

void cvp_shortlist_sort(cvp_shortlist *list) {
    for (int32_t last = list->size - 1; last > 0; last--) {
        const cvp_candidate worst = list->entries[0];
        replace_top(list->entries, last, list->entries[last]);
        list->entries[last] = worst;
    }
}
