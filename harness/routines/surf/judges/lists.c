#include "harness/routines/surf/judges/lists.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "harness/judges/exact.h"

enum { ROWS_PER_INEXACT_ROW = 1000 };

static const double MOST_DESCRIPTOR_ERROR = 0.001;

static bool same_bits(const void *a, const void *b, int64_t bytes) {
    return memcmp(a, b, (size_t)bytes) == 0;
}

double descriptor_distance(const float *a, const float *b, int64_t length) {
    double sum = 0;
    for (int64_t i = 0; i < length; i++)
        sum += ((double)a[i] - (double)b[i]) * ((double)a[i] - (double)b[i]);
    return sqrt(sum);
}

bool is_all_nan(const float *values, int64_t length) {
    for (int64_t i = 0; i < length; i++)
        if (!isnan(values[i]))
            return false;
    return true;
}

void judge_finite(const surf_list *got, finding *f) {
    const cvp_mat used = used_rows(got->rows, &got->count);
    for (int64_t row = 0; row < used.rows && !f->wrong; row++) {
        const float *values = cvp_row(&used, row);
        int64_t nans = 0, infinities = 0;
        for (int64_t i = 0; i < used.cols; i++) {
            nans += isnan(values[i]) != 0;
            infinities += isinf(values[i]) != 0;
        }
        if (nans + infinities > 0)
            finding_object(f, 1, 0, AT_ROW "is not finite: of %" PRId64 " values, %" PRId64 " are NaN", got->name, row,
                           used.cols, nans);
    }
}

void judge_unused_rows(const surf_list *got, finding *f) {
    static const cvp_keypoint zeros;
    if (count_in(&got->count) < 0)
        finding_object(f, 1, 0, "the count of %s is %d", got->name, count_in(&got->count));
    for (int64_t row = used_rows(got->rows, &got->count).rows; row < got->rows.rows && !f->wrong; row++)
        if (!same_bits(cvp_row(&got->rows, row), &zeros, cvp_row_bytes(&got->rows)))
            finding_object(f, 1, 0, AT_ROW "is unused, and must be zero", got->name, row);
}

void judge_same_list(const surf_list *got, const surf_list *expected, finding *f) {
    const int32_t count = count_in(&got->count), wanted = count_in(&expected->count);
    const cvp_mat shared = used_rows(used_rows(got->rows, &got->count), &expected->count);
    cvp_mat source = expected->rows;
    source.rows = shared.rows;
    finding rows = {0};
    judge_copy(&(exact_trial){.name = got->name, .got = shared}, &source, &rows);
    if (count != wanted)
        finding_object(f, fabs((double)count - wanted), 0, "the count of %s is %d, and must be %d%s%s", got->name,
                       count, wanted, rows.wrong ? "; " : "", rows.detail);
    finding_merge(f, &rows);
    judge_unused_rows(got, f);
}

int64_t judge_same_descriptors(const surf_list *got, const cvp_mat *expected, finding *f) {
    const int64_t used = used_rows(got->rows, &got->count).rows, length = got->rows.cols;
    const int64_t allowed = cvp_ceil_div(used, ROWS_PER_INEXACT_ROW);
    int64_t inexact = 0, first = 0;
    for (int64_t row = 0; row < got->rows.rows && !f->wrong; row++) {
        const float *is = cvp_row(&got->rows, row), *must = row < expected->rows ? cvp_row(expected, row) : NULL;
        if (must ? same_bits(is, must, cvp_row_bytes(expected)) : is_all_nan(is, length))
            continue;
        if (!must || isnan(must[0])) {
            finding_object(f, 1, 0, AT_ROW "is %s, and must hold the reference's NaN throughout", got->name, row,
                           row < used ? "for a keypoint that cannot be described" : "unused");
            break;
        }
        const double error = descriptor_distance(is, must, length);
        if (!(error <= MOST_DESCRIPTOR_ERROR))
            finding_object(f, error, MOST_DESCRIPTOR_ERROR, AT_ROW "is %.3g away from the expected descriptor",
                           got->name, row, error);
        finding_note(f, error, MOST_DESCRIPTOR_ERROR);
        if (inexact++ == 0)
            first = row;
    }
    if (inexact > allowed)
        finding_object(f, (double)inexact, (double)allowed,
                       "%s: %" PRId64 " of %" PRId64 " rows differ in their bits, the first being row %" PRId64,
                       got->name, inexact, used, first);
    return inexact;
}
