#!/usr/bin/env bash
# A CUDA file compiles and loads without a device.
# shellcheck source=tests/cli/source_common.sh
source "$(dirname "$0")/source_common.sh"
command -v nvcc >/dev/null || exit 77
export CUDA_VISIBLE_DEVICES=

mkdir "$awkward"
mine=$awkward/$awkward.cu
{ printf '#ifndef __CUDA_ARCH__\n#include "host.h"\n#endif\n' && cat "$examples/knn.cu"; } >"$mine"
echo '// nothing yet' >"$awkward/host.h"
exits 0 info --backend "$mine" --define WARPS=2,oops
has output '\(device memory\)'
has output 'WARPS=2 WARPS=oops'
has output '\.cu\([0-9]+\): error.*oops'
lacks output 'WARPS=2 does not'
exits 77 check knn/nq=4/nt=4 --backend "$mine" --define WARPS=2
[ "$(find "$cache" -name '*.so' | wc -l)" = 1 ] || fail "it was compiled again"

echo '#error only the host sees this' >"$awkward/host.h"
exits 2 info --backend "$mine" --define WARPS=2
has output 'only the host sees this'
[ -z "$(find . -name RAN)" ] || fail "text was run as a command"
