#!/usr/bin/env bash
# --tolerance gives an inexact kernel a time, and never lets it pass for an exact one.
# shellcheck source=tests/cli/source_common.sh
source "$(dirname "$0")/source_common.sh"

# Squared distances from |q|^2 + |t|^2 - 2 q.t, with products of 8 bits. The other way misses each query's nearest row.
cat >rough.c <<'END'
#include <math.h>
#include <string.h>
static float rough(float x) {
    uint32_t bits;
    memcpy(&bits, &x, 4);
    bits = (bits + 0x8000) & 0xffff0000;
    return *(float *)memcpy(&x, &bits, 4);
}
cvp_status cvp_kernel_match(const cvp_call *call, const cvp_match_args *a) {
    for (int64_t q = 0; q < a->query.rows; q++) {
        float least[2] = {INFINITY, INFINITY};
        int32_t rows[2] = {-1, -1};
        for (int32_t t = 0; t < a->train.rows; t++) {
            float sum = 0;
            for (int64_t i = 0; i < a->query.cols; i++) {
                const float x = CVP_ROW(float, a->query, q)[i], y = CVP_ROW(float, a->train, t)[i];
                sum += x * x + y * y - 2 * rough(x) * rough(y);
            }
            if (sum < least[0])
                least[1] = least[0], rows[1] = rows[0], least[0] = sum, rows[0] = t;
            else if (sum < least[1])
                least[1] = sum, rows[1] = t;
        }
        *CVP_ROW(int32_t, a->index, q) = rows[RANK];
        *CVP_ROW(float, a->distance, q) = sqrtf(fmaxf(least[RANK], 0));
    }
    return cvp_done();
}
END
one=match/type=f32/norm=l2/len=32/nq=1000/nt=200
rough=(--backend rough.c --define RANK=0)
exits 1 bench $one "${rough[@]}" --seconds 0.001
exits 1 check $one "${rough[@]}" --tolerance 1e-5 --shrink 0 --out narrow
has output '^FAILED: .*, with a tolerance of 1e-05$'
has output 'repeat: .* --tolerance 1e-5'
exits 0 bench $one "${rough[@]}" --against ref --tolerance 0.01 --seconds 0.001 --out wide
has output '^PASSED: .*, with a tolerance of 0.01$'
has output '^    rough.c: worst error 0\.00[1-4][0-9]* beyond the usual bound, recall 0\.9[0-9]{3}$'
has output '^    ref: worst error 0 beyond the usual bound, recall 1\.0000$'
has wide/bench.csv 'rough\.c,auto,pass,.*worst error 0\.00.*recall 0\.9'

# A wrong neighbour is a fault unless the tolerance covers it, and then the recall shows it, for each variant.
exits 1 check $one --backend rough.c --define RANK=1 --tolerance 0.01 --shrink 0
has output 'is missing'
exits 0 check $one --backend rough.c --define RANK=1,0 --tolerance 0.5 --out missed
has missed/check.csv ',auto,.*recall 0\.0'
has missed/check.csv ',RANK=1,.*recall 0\.0'
has missed/check.csv ',RANK=0,.*recall 0\.9'
has output 'at worst .*recall 0\.0'

for folder in wide narrow; do
    has $folder/verdict.txt 'with a tolerance of'
    for format in junit markdown prometheus; do
        exits 0 export $folder --format $format
        has output 'with a tolerance of|^cvparity_tolerance_ratio'
    done
    "$CVPARITY" report $folder >output 2>&1 || true
    has $folder/report/index.html '<h1>.*with a tolerance of'
done
for format in gha gbench; do
    exits 0 export wide --format $format
    has output 'with a tolerance of 0.01'
done
exits 0 export narrow --format junit
has output 'cvparity check .* --tolerance 1e-5'
sed -i '/^bench.tolerance,/d' wide/run.csv
exits 3 verify wide

echo $one >list.txt
exits 2 check --must-pass list.txt --backend ref --tolerance 0.01
exits 0 check --must-pass list.txt --backend ref --out listed
exits 0 bench $one --backend ref --tolerance 0.01 --seconds 0.001 --out listed
exits 1 verify listed
has output '^NOT CONFORMANT: a run with --tolerance'
for share in 0 1 -1 nan; do exits 2 check $one --backend ref --tolerance=$share; done

# Every judge of floats is widened by the stated amount, and by no more. The results here are the reference's, plus 0.1%.
cat >scaled.c <<'END'
#include <dlfcn.h>
#include <stdlib.h>
#define SCALED(routine, type, output)                                                                                  \
    cvp_status cvp_kernel_##routine(const cvp_call *call, const cvp_##routine##_args *a) {                             \
        cvp_status (*right)(const void *) = dlsym(dlopen(getenv("LIBRARY"), RTLD_NOW), "cvp_ref_" #routine);           \
        const cvp_status status = right(a);                                                                            \
        for (int64_t y = 0; y < a->output.rows; y++)                                                                   \
            for (int64_t x = 0; x < a->output.cols * a->output.channels; x++)                                          \
                CVP_ROW(type, a->output, y)[x] *= 1.001;                                                               \
        return status;                                                                                                 \
    }
SCALED(convert_to, float, dst)
SCALED(pow, float, dst)
SCALED(blend_linear, float, dst)
SCALED(box_filter, float, dst)
SCALED(filter2d, float, dst)
SCALED(remap, float, dst)
SCALED(pyramid_layer, float, dst)
SCALED(match_template, float, dst)
SCALED(abs_sum, double, sum)
SCALED(distances, float, distance)
END
export LIBRARY=$2
cases=({pow,blend_linear,box_filter,filter2d,remap,match_template,abs_sum}/type=f32/rows=70/cols=70
    pyramid_layer/type=f32/rows=70/cols=70/height=50/width=50 convert_to/type=f32/to=f32/alpha=2/rows=9/cols=9 distances/norm={l1,l2}/len=8/nq=9/nt=9)
exits 0 check "${cases[@]}" --backend scaled.c --flags -ldl --tolerance 0.004 --out scaled
has output '^11 passed'
lacks scaled/check.csv 'worst error 0 '
exits 1 check "${cases[@]}" --backend scaled.c --flags -ldl --tolerance 0.00002 --shrink 0
has output '^0 passed, 11 failed'
exits 1 check abs_sum/type=u8/rows=9/cols=9 distances/type=u8/norm=hamming/nq=9/nt=9 --backend scaled.c --flags -ldl \
    --tolerance 0.5 --shrink 0
has output '^0 passed, 2 failed'
