#include "harness/routines/cascade/judge.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"

const char *const object_columns[] = {"x", "y", "width", "height", "neighbours"};

typedef struct object_text {
    char text[96];
} object_text;

static object_text text_of(const cvp_cascade_object *o) {
    object_text shown;
    snprintf(shown.text, sizeof shown.text, "%d x %d at (%d, %d) from %d windows", o->width, o->height, o->x, o->y,
             o->neighbours);
    return shown;
}

static int compare_objects(const void *a, const void *b) {
    return memcmp(a, b, sizeof(cvp_cascade_object));
}

static void judge_count_and_rest(const object_list *got, int32_t count, const char *source, finding *f) {
    if (got->count != count)
        finding_object(f, fabs((double)got->count - count), 0, "count: is %d, and %s has %d", got->count, source,
                       count);
    for (int64_t row = listed_objects(got); row < got->capacity && !f->wrong; row++)
        if (compare_objects(&got->objects[row], &(cvp_cascade_object){0}) != 0)
            finding_object(f, 1, 0, "dst: row %" PRId64 " is unused, and is not zero", row);
}

void judge_same_objects(const object_list *got, const object_list *must, const char *source, finding *f) {
    for (int64_t row = 0; row < cvp_min(listed_objects(got), listed_objects(must)) && !f->wrong; row++)
        if (compare_objects(&got->objects[row], &must->objects[row]) != 0)
            finding_object(f, 1, 0, "dst: row %" PRId64 " of %d is %s, and in %s's %d it is %s", row, got->count,
                           text_of(&got->objects[row]).text, source, must->count, text_of(&must->objects[row]).text);
    judge_count_and_rest(got, must->count, source, f);
}

static cvp_cascade_object *sorted(const object_list *list) {
    const int64_t count = listed_objects(list);
    cvp_cascade_object *copy = allocate(count, sizeof *copy);
    for (int64_t i = 0; i < count; i++)
        copy[i] = list->objects[i];
    qsort(copy, (size_t)count, sizeof *copy, compare_objects);
    return copy;
}

static int64_t area_of(const cvp_cascade_object *o) {
    return (int64_t)o->width * o->height;
}

void judge_objects_in_any_order(const object_list *got, const object_list *all, const char *source, bool largest_only,
                                finding *f) {
    judge_count_and_rest(got, largest_only && all->count > 1 ? 1 : all->count, source, f);
    cvp_cascade_object *is = sorted(got), *may = sorted(all);
    for (int64_t i = 0, j = 0; i < listed_objects(got) && !f->wrong; i++, j++) {
        while (j < listed_objects(all) && compare_objects(&may[j], &is[i]) < 0)
            j++;
        if (j >= listed_objects(all) || compare_objects(&may[j], &is[i]) != 0)
            finding_object(f, 1, 0, "dst: has %s, which is repeated or not %s's", text_of(&is[i]).text, source);
    }
    for (int64_t j = 0; largest_only && listed_objects(got) > 0 && j < listed_objects(all); j++)
        if (area_of(&may[j]) > area_of(is))
            finding_object(f, 1, 0, "dst: has %s, but %s is larger", text_of(is).text, text_of(&may[j]).text);
    free(is);
    free(may);
}
