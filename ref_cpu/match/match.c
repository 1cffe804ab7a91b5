/* The reference matchers. Threads take (batch of queries, slice of train) tasks; candidates have a total order, so the
 * result does not depend on how the work was cut. */
#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "core/contracts/match.h"
#include "ref_cpu/match/scores.h"
#include "ref_cpu/match/shortlist.h"

/* This many queries visit a block of train rows while it is in the cache. */
enum { BATCH = 32 };

/* Fewer elements are compared in less time than it takes to wake the threads. */
enum { LEAST_PARALLEL_ELEMENTS = 1 << 14 };

typedef struct search {
    const cvp_match_call *call;
    int64_t slices;
    cvp_shortlist *lists; /* queries x slices */
} search;

/* Consecutive rows of one image. */
typedef struct train_block {
    int64_t image, row, position, rows;
} train_block;

static float distance_of(const cvp_match_call *call, double score) {
    return (float)(call->norm == CVP_NORM_L2 ? sqrt(score) : score);
}

static void take_scores(const search *job, int64_t query, int64_t slice, train_block block, const double *scores) {
    const cvp_match_call *call = job->call;
    const cvp_mat *mask = cvp_image_mask(call, block.image);
    const uint8_t *allowed = mask ? (const uint8_t *)cvp_row(mask, query) + block.row : NULL;
    if (call->goal == CVP_GOAL_ALL) {
        float *distances = (float *)cvp_row(&call->distance, query) + block.position;
        for (int64_t i = 0; i < block.rows; i++)
            distances[i] = allowed && !allowed[i] ? INFINITY : distance_of(call, scores[i]);
        return;
    }

    /* A local copy, because neighbouring lists belong to other threads and share its cache line. */
    cvp_shortlist list = job->lists[query * job->slices + slice];
    for (int64_t i = 0; i < block.rows; i++) {
        if ((allowed && !allowed[i]) || isnan(scores[i]))
            continue;
        if (call->goal == CVP_GOAL_WITHIN) {
            if ((double)distance_of(call, scores[i]) >= call->limit)
                continue;
            list.matches++;
        }
        if (cvp_shortlist_may_take(&list, scores[i]))
            cvp_shortlist_offer(&list, (cvp_candidate){scores[i], (int32_t)block.image, (int32_t)(block.row + i)});
    }
    job->lists[query * job->slices + slice] = list;
}

static void visit_block(const search *job, int64_t batch, int64_t slice, train_block block, void *workspace) {
    const cvp_match_call *call = job->call;
    cvp_score_block scored;
    scored.workspace = workspace;
    scored.train = *cvp_image_train(call, block.image);
    scored.train.data = cvp_row(&scored.train, block.row);
    scored.train.rows = block.rows;

    const int64_t end = cvp_min((batch + 1) * BATCH, call->query.rows);
    for (int64_t first = batch * BATCH; first < end; first += CVP_SCORE_GROUP) {
        for (int32_t member = 0; member < CVP_SCORE_GROUP; member++)
            scored.queries[member] = cvp_row(&call->query, cvp_min(first + member, end - 1));
        cvp_scorer_for(call->query.type, call->norm)(&scored);
        for (int32_t member = 0; member < CVP_SCORE_GROUP && first + member < end; member++)
            take_scores(job, first + member, slice, block, scored.scores[member]);
    }
}

static void visit_slice(const search *job, int64_t batch, int64_t slice, void *workspace) {
    const cvp_match_call *call = job->call;
    const int64_t begin = call->train_rows * slice / job->slices, end = call->train_rows * (slice + 1) / job->slices;
    int64_t image_begin = 0;
    for (int64_t image = 0; image < cvp_image_count(call); image++) {
        const int64_t image_end = image_begin + cvp_image_train(call, image)->rows, stop = cvp_min(end, image_end);
        for (int64_t at = cvp_max(begin, image_begin); at < stop; at += CVP_SCORE_ROWS) {
            const train_block block = {image, at - image_begin, at, cvp_min(CVP_SCORE_ROWS, stop - at)};
            visit_block(job, batch, slice, block, workspace);
        }
        image_begin = image_end;
    }
}

static void write_neighbours(const search *job, int64_t query) {
    const cvp_match_call *call = job->call;
    cvp_shortlist *best = &job->lists[query * job->slices];
    for (const cvp_shortlist *other = best + 1; other < best + job->slices; other++) {
        best->matches += other->matches;
        for (int32_t i = 0; i < other->size; i++)
            cvp_shortlist_offer(best, other->entries[i]);
    }
    cvp_shortlist_sort(best);

    for (int64_t slot = 0; slot < call->slots; slot++) {
        const cvp_candidate found = slot < best->size ? best->entries[slot] : (cvp_candidate){(double)INFINITY, -1, -1};
        ((int32_t *)cvp_row(&call->index, query))[slot] = found.row;
        ((float *)cvp_row(&call->distance, query))[slot] = distance_of(call, found.score);
        if (cvp_is_given(&call->image))
            ((int32_t *)cvp_row(&call->image, query))[slot] = found.image;
    }
    if (call->goal == CVP_GOAL_WITHIN)
        *(int32_t *)cvp_row(&call->count, query) = best->matches;
}

static cvp_status find_matches(const cvp_match_call *call) {
    const int64_t queries = call->query.rows, batches = cvp_ceil_div(queries, BATCH);
    if (queries == 0)
        return cvp_ok();
    const double elements = (double)queries * (double)(call->train_rows * call->query.cols + call->slots);
    const int32_t threads = elements < LEAST_PARALLEL_ELEMENTS ? 1 : omp_get_max_threads();
    const int64_t slices = cvp_min(cvp_ceil_div(INT64_C(4) * threads, batches), call->train_rows / CVP_SCORE_ROWS + 1);
    const int64_t list_count = call->goal == CVP_GOAL_ALL ? 0 : queries * slices;
    const int64_t capacity = cvp_min(call->slots, call->train_rows);
    const int64_t workspace_doubles = cvp_round_up(CVP_SCORE_GROUP * call->query.cols, 512);

    const search job = {call, slices, calloc((size_t)list_count + 1, sizeof(cvp_shortlist))};
    cvp_candidate *entries = calloc((size_t)(list_count * capacity) + 1, sizeof(cvp_candidate));
    double *workspaces = aligned_alloc(64, (size_t)(threads * workspace_doubles) * sizeof(double));
    const bool allocated = job.lists && entries && workspaces;
    if (allocated) {
#pragma omp parallel num_threads(threads)
        {
#pragma omp for
            for (int64_t i = 0; i < list_count; i++)
                job.lists[i] = (cvp_shortlist){.entries = entries + i * capacity, .capacity = (int32_t)capacity};
#pragma omp for schedule(dynamic)
            for (int64_t task = 0; task < batches * slices; task++)
                visit_slice(&job, task / slices, task % slices, workspaces + omp_get_thread_num() * workspace_doubles);
#pragma omp for
            for (int64_t query = 0; query < list_count / slices; query++)
                write_neighbours(&job, query);
        }
    }
    free(job.lists);
    free(entries);
    free(workspaces);
    return allocated ? cvp_ok() : cvp_fail(CVP_OUT_OF_MEMORY, "no host memory for the candidate lists");
}

cvp_status cvp_ref_match(const cvp_match_args *args) {
    cvp_match_call call;
    CVP_TRY(cvp_validate_match(args, CVP_HOST, &call));
    return find_matches(&call);
}

cvp_status cvp_ref_knn(const cvp_knn_args *args) {
    cvp_match_call call;
    CVP_TRY(cvp_validate_knn(args, CVP_HOST, &call));
    return find_matches(&call);
}

cvp_status cvp_ref_radius(const cvp_radius_args *args) {
    cvp_match_call call;
    CVP_TRY(cvp_validate_radius(args, CVP_HOST, &call));
    return find_matches(&call);
}

cvp_status cvp_ref_distances(const cvp_distances_args *args) {
    cvp_match_call call;
    CVP_TRY(cvp_validate_distances(args, CVP_HOST, &call));
    return find_matches(&call);
}
