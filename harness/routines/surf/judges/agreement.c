#include "harness/routines/surf/judges/agreement.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/base/median.h"
#include "harness/base/memory.h"
#include "harness/base/text.h"

typedef enum measure { POSITION, SIZE, ANGLE, RESPONSE, LABELS, DESCRIPTOR, MEASURE_COUNT } measure;

static const struct {
    const char *name;
    double median, tail; /* bounds; the tail is the 99th percentile */
} MEASURES[MEASURE_COUNT] = {{"position", 0.01, 0.01}, {"size", 0.01, 0.01},          {"angle", 0.1, 0.1},
                             {"response", 1, 1},       {"octave or laplacian", 0, 0}, {"descriptor", 0.001, 0.1}};

/* Keypoints pair only if x, y and size each differ by at most this. */
static const double PAIRING_REACH = 1;

enum { ONE_OUTLIER_IN = 100 };

typedef struct agreement {
    double *errors[MEASURE_COUNT];
    int64_t counts[MEASURE_COUNT];
    short_text summary;
    finding verdict;
} agreement;

typedef struct unpaired {
    cvp_keypoint keypoint;
    int64_t row; /* -1 once it is paired */
} unpaired;

static int compare_x(const void *left, const void *right) {
    const unpaired *a = left, *b = right;
    if (a->keypoint.x != b->keypoint.x)
        return a->keypoint.x < b->keypoint.x ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

static void record(agreement *a, measure m, double error) {
    if (!isfinite(error)) {
        finding_object(&a->verdict, error, 0, "a keypoint's %s is not finite", MEASURES[m].name);
        return;
    }
    a->errors[m] = grow(a->errors[m], a->counts[m], sizeof(double));
    a->errors[m][a->counts[m]++] = error;
}

static void hold_to(agreement *a, const char *what, const char *name, double error, double bound) {
    if (error > bound)
        finding_object(&a->verdict, error, bound, "%s %s is %.3g, above %.3g", what, name, error, bound);
    finding_note(&a->verdict, error, bound);
}

static void conclude(const char *name, agreement *a, finding *f) {
    for (measure m = POSITION; m < MEASURE_COUNT; m++) {
        const int64_t n = a->counts[m];
        if (n == 0)
            continue;
        sort_ascending(a->errors[m], n);
        const double middle = a->errors[m][(n - 1) / 2];
        const double tail = a->errors[m][cvp_max(n - 1 - cvp_ceil_div(n, ONE_OUTLIER_IN), 0)];
        hold_to(a, "the median error in", MEASURES[m].name, middle, MEASURES[m].median);
        hold_to(a, "the 99th percentile of the error in", MEASURES[m].name, tail, MEASURES[m].tail);
        append_text(a->summary.text, sizeof a->summary.text, " %s %.2g/%.2g", MEASURES[m].name, middle, tail);
        free(a->errors[m]);
    }
    finding_merge(f, &a->verdict);
    append_text(f->detail, sizeof f->detail, "%s%s: %s", f->detail[0] ? "; " : "", name, a->summary.text);
}

static double apart(float a, float b) {
    return fabs((double)a - (double)b);
}

/* `pool` ascends by x. */
static unpaired *nearest_to(const cvp_keypoint *k, unpaired *pool, int64_t size) {
    int64_t low = 0;
    for (int64_t high = size; low < high;) {
        const int64_t middle = low + (high - low) / 2;
        if ((double)pool[middle].keypoint.x < (double)k->x - PAIRING_REACH)
            low = middle + 1;
        else
            high = middle;
    }
    unpaired *best = NULL;
    double least = INFINITY;
    for (int64_t i = low; i < size && apart(pool[i].keypoint.x, k->x) <= PAIRING_REACH; i++) {
        const cvp_keypoint *other = &pool[i].keypoint;
        const double dy = apart(other->y, k->y), size_error = apart(other->size, k->size);
        const double cost = apart(other->x, k->x) + dy + size_error;
        if (pool[i].row >= 0 && dy <= PAIRING_REACH && size_error <= PAIRING_REACH && cost < least) {
            least = cost;
            best = &pool[i];
        }
    }
    return best;
}

static void record_pair(agreement *a, const cvp_keypoint *is, const cvp_keypoint *must) {
    const double turn = fmod(apart(is->angle, must->angle), 360);
    record(a, POSITION, hypot(apart(is->x, must->x), apart(is->y, must->y)));
    record(a, SIZE, apart(is->size, must->size));
    record(a, ANGLE, turn > 180 ? 360 - turn : turn);
    record(a, RESPONSE, apart(is->response, must->response));
    record(a, LABELS, is->octave != must->octave || is->laplacian != must->laplacian);
}

void judge_agreement(const char *name, const cvp_surf_features *got, const cvp_surf_features *expected, finding *f) {
    const cvp_mat is = used_rows(got->keypoints, &got->count), must = used_rows(expected->keypoints, &expected->count);
    const bool described = cvp_is_given(&got->descriptors);
    agreement a = {0};
    unpaired *pool = allocate(must.rows, sizeof *pool);
    for (int64_t row = 0; row < must.rows; row++)
        pool[row] = (unpaired){*(const cvp_keypoint *)cvp_row(&must, row), row};
    qsort(pool, (size_t)must.rows, sizeof *pool, compare_x);
    judge_finite(&(surf_list){"keypoints", got->keypoints, got->count}, &a.verdict);
    judge_finite(&(surf_list){"descriptors", got->descriptors, got->count}, &a.verdict);

    int64_t pairs = 0;
    for (int64_t row = 0; row < is.rows; row++) {
        unpaired *partner = nearest_to(cvp_row(&is, row), pool, must.rows);
        if (!partner)
            continue;
        record_pair(&a, cvp_row(&is, row), &partner->keypoint);
        if (described)
            record(&a, DESCRIPTOR,
                   descriptor_distance(cvp_row(&got->descriptors, row), cvp_row(&expected->descriptors, partner->row),
                                       got->descriptors.cols));
        partner->row = -1;
        pairs++;
    }
    free(pool);

    const int64_t kept = cvp_min(must.rows, got->keypoints.rows);
    const int32_t wanted = count_in(&expected->count);
    hold_to(&a, "the number of", "unpaired keypoints", (double)(is.rows + kept - 2 * pairs),
            floor((double)kept / ONE_OUTLIER_IN));
    hold_to(&a, "the error in", "the count", fabs((double)count_in(&got->count) - wanted),
            floor((double)wanted / ONE_OUTLIER_IN));
    append_text(a.summary.text, sizeof a.summary.text, "%" PRId64 " of %" PRId64 " paired, %" PRId64 " extra%s", pairs,
                kept, is.rows - pairs, pairs ? "; errors (median/99th percentile)" : "");
    conclude(name, &a, f);
}

void judge_descriptor_agreement(const surf_list *got, const cvp_mat *expected, finding *f) {
    const cvp_mat is = used_rows(got->rows, &got->count);
    agreement a = {0};
    for (int64_t row = 0; row < is.rows; row++) {
        const float *must = cvp_row(expected, row);
        if (!isnan(must[0]))
            record(&a, DESCRIPTOR, descriptor_distance(cvp_row(&is, row), must, is.cols));
        else if (!is_all_nan(cvp_row(&is, row), is.cols))
            finding_object(&a.verdict, 1, 0, "keypoint %" PRId64 " cannot be described, and must get NaN", row);
    }
    append_text(a.summary.text, sizeof a.summary.text, "%" PRId64 " compared%s", a.counts[DESCRIPTOR],
                a.counts[DESCRIPTOR] ? "; errors (median/99th percentile)" : "");
    conclude(got->name, &a, f);
}
