#include "harness/judges/parts.h"

#include <math.h>
#include <stdlib.h>

#include "harness/base/memory.h"

enum { MAX_PARTS = 256, STEPS_PER_PART = 1 << 17 };

void judge_in_parts(part_judge judge, const void *context, int64_t rows, double steps, finding *f) {
    const int64_t parts = cvp_min(rows, (int64_t)fmin(1 + steps / STEPS_PER_PART, MAX_PARTS));
    finding *findings = allocate(parts, sizeof *findings);
#pragma omp parallel for schedule(dynamic) if (parts > 1)
    for (int64_t part = 0; part < parts; part++)
        judge(context, rows * part / parts, rows * (part + 1) / parts, &findings[part]);
    for (int64_t part = 0; part < parts; part++)
        finding_merge(f, &findings[part]);
    free(findings);
}

void judge_pieces(part_judge judge, const void *context, const cvp_mat *mat, finding *f) {
    judge_in_parts(judge, context, cvp_piece_count(mat), (double)mat->rows * (double)mat->cols * mat->channels, f);
}
