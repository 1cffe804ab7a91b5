#!/usr/bin/env bash
# Usage: includes.sh SCRIPT
# scripts/includes accepts this tree, and names each include that is planted the wrong way in a small one.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"
script=$1

"$script" >output 2>&1 || fail "this tree"

mkdir -p tree/{include/cvparity,core,ref_cpu,gpu,faults/{host,device},adapters/one,harness/{engine,judges,cli,new}}
printf '#include <cuda_runtime_api.h>\n#include "core/base/base.h"\n#include "cvparity/mat.h"\n' >tree/gpu/right.cu
"$script" tree >output 2>&1 || fail "a tree without a fault"

# caught FILE INCLUDE CAUSE
caught() {
    local code=0
    printf '#include <stdio.h>\n#include %s\n' "$2" >"tree/$1"
    "$script" tree >output 2>&1 || code=$?
    [ "$code" = 1 ] || fail "$2 in $1 gave $code"
    has output "^$1:[12]: .*$3"
    rm "tree/$1"
}

caught include/cvparity/a.h '"core/base/base.h"' 'include may not include core/base/base.h'
caught core/a.c '"harness/engine/cases/case.h"' 'core may not'
caught core/a.c '<cuda.h>' 'core may not include cuda.h'
caught ref_cpu/a.c '"gpu/match/launch.h"' 'ref_cpu may not'
caught gpu/a.cuh '"ref_cpu/match/scores.h"' 'gpu may not'
caught faults/host/a.c '"harness/judges/exact.h"' 'faults may not'
caught faults/host/a.c '<cuda_runtime_api.h>' 'faults may not'
caught adapters/one/a.cpp '<core/contracts/validate.h>' 'adapters may not'
caught adapters/one/a.hpp '"../../core/contracts/validate.h"' 'relative'
caught harness/cli/a.c '<cuda_runtime.h>' 'harness/cli may not'
caught harness/engine/a.c '"harness/routines/common/images.h"' 'harness/engine may not'
caught harness/engine/a.c '"faults/common/fault.h"' 'harness/engine may not'
caught harness/judges/a.c '"ref_cpu/surf/boxes.h"' 'harness/judges may not'
caught harness/cli/a.c '"tests/testing.h"' 'harness/cli may not'
caught harness/engine/a.c '"harness/results/results.h"' 'harness/engine may not'
caught harness/new/a.c '"core/base/base.h"' 'no layer'

# refused MESSAGE
refused() {
    local code=0
    "$script" tree >output 2>&1 || code=$?
    [ "$code" = 1 ] || fail "'$1' gave $code"
    has output "$1"
}

mkdir tree/gpu/{one,two,three}
echo '#include "gpu/two/a.h"' >tree/gpu/one/a.cu
echo '#include "gpu/three/a.h"' >tree/gpu/two/a.h
"$script" tree >output 2>&1 || fail "a chain of folders"
echo '#include "gpu/one/b.h"' >tree/gpu/three/a.h
refused 'is in a circle: (gpu/[a-z]+ -> ){3}gpu/'
rm tree/gpu/three/a.h

for i in {1..41}; do
    echo '#include <stdio.h>' >"tree/core/$i.c"
done
refused '^core: has 41 source files'
