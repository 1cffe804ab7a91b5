#!/usr/bin/env bash
# Usage: listings.sh BUILD
# Tries the manual's listings: the blocks that are neither commands (examples.sh) nor Python (test_manual.py).
build=$(realpath "$1")
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/../install/common.sh"
command -v pkg-config >/dev/null || exit 77
export HOME=$scratch XDG_CACHE_HOME=$scratch/cache CUDA_VISIBLE_DEVICES=
small=sum/rows=40/cols=50

succeeds cmake --install "$build" --prefix ~/.local
search_prefix ~/.local
read -r -a flags < <(pkg-config --cflags --libs cvparity)
compiles() { succeeds cc -Wall -Werror "$@" "${flags[@]}"; }
fragment_compiles() { compiles -include cvparity/cvparity.h "$@"; }

# in_main BEFORE AFTER: makes main.c, with the listing between those statements.
in_main() { printf 'int main(void) {\n%s\n#include "listing"\n%s\n}\n' "$1" "$2" >main.c; }

# Stands in for a checkout. Its nights are short, and on the reference.
make_checkout() {
    mkdir -p "$1/scripts"
    printf '#!/bin/sh\nexec ~/.local/share/cvparity/scripts/nightly --backend ref --seconds 0.01 %s "$@"\n' "$2" \
        >"$1/scripts/nightly"
    chmod +x "$1/scripts/nightly"
}

try_host_call() {
    compiles -x c listing -x none
    succeeds ./a.out
}

try_gpu_call() {
    echo 'int main(void) { return nearest_on_gpu(NULL).code != CVP_NO_DEVICE; }' >main.c
    fragment_compiles -include stddef.h -include listing main.c
    succeeds ./a.out
}

# It cannot run without a context.
try_owned_matrix() {
    in_main 'cvp_gpu_context *context = 0; void *pixels = 0;' 'return status.code;'
    fragment_compiles main.c
}

try_surf() {
    in_main 'enum { rows = 64, cols = 80, capacity = 500 };
        static uint8_t pixels[rows * cols];
        static float keypoints[capacity * CVP_KEYPOINT_COLUMNS], descriptors[capacity * 64];
        int32_t count[1] = {0};
        cvp_gpu_context *context = 0;
        (void)context;
        for (int i = 0; i < rows * cols; i++)
            pixels[i] = i / cols % 16 < 7 && i % 16 < 7 ? 255 : 0;' \
        'return status.code != CVP_OK || count[0] == 0;'
    fragment_compiles main.c
    sed -i 's/CVP_DEVICE/CVP_HOST/; s/cvp_gpu_surf(context, /cvp_ref_surf(/' listing
    fragment_compiles main.c
    succeeds ./a.out
}

# Without its launch, the outline takes floats and writes nothing.
try_kernel_outline() {
    grep -v '<<<' listing >outline.c
    exits 1 check knn/type=u8,f32/len=4/nq=2/nt=3 --backend outline.c --shrink 0 --out outline
    has outline/check.csv '^knn/type=u8/.*,unsupported,.*only f32'
    has outline/check.csv '^knn/type=f32/.*,fail,'
}

try_selector() {
    cat >tuned.c <<'END'
cvp_status cvp_kernel_knn(const cvp_call *call, const cvp_knn_args *args) { return cvp_ref_knn(args); }
END
    exits 0 sweep knn/len=4,8,16/nq=2/nt=3 --backend tuned.c --flags "-include cvparity/cvparity.h ${flags[*]}" \
        --define WARPS=4,2 --define UNROLL=3,1 --out tuned
    exits 0 tune tuned --no-confirm --emit c
    in_main '#define launch(warps, unroll) return !(warps == 4 && unroll == 3)' ''
    succeeds cc -Wall -Werror -include tuned/table.h main.c
    succeeds ./a.out
}

try_planted_faults() {
    local name
    succeeds cc -Wall -Werror -fsyntax-only -I "$root" -I "$root/include" -include cvparity/matrix.h \
        -include faults/host/sets.h -x c listing
    for name in $(grep -oP '\{"\K[^"]+' listing || echo none); do
        exits 0 selftest "$name"
    done
}

try_find_package() {
    { echo 'cmake_minimum_required(VERSION 3.22)
        project(mine C)
        add_executable(mine client.c)' && cat listing; } >CMakeLists.txt
    cp "$consumer/client.c" .
    succeeds cmake -S "$PWD" -B "$scratch/mine" -DCMAKE_PREFIX_PATH="$HOME/.local"
    succeeds cmake --build "$scratch/mine"
}

try_table() {
    exits 0 list --explain --arch 90 --table listing match/nq=4096/nt=4096
    has output "tensor-256x64, by 'listing'"
}

try_waiver() {
    sed s/,mine,/,*,/ listing >waivers.csv
    cat >wrong.c <<'END'
cvp_status cvp_kernel_min_max(const cvp_call *call, const cvp_min_max_args *args) { return cvp_done(); }
END
    exits 1 check min_max/type=f32/rows=3/cols=5/fill=inf,uniform --backend wrong.c --waivers waivers.csv --shrink 0 --out waived
    has waived/check.csv 'fill=inf,.*,waived,'
    has waived/check.csv 'cols=5,.*,fail,'
}

try_acceptance() {
    local night=0 verdict
    for verdict in 'knn,ref,graph,fail' 'sum,ref,default,pass'; do
        mkdir -p history/$((++night))
        printf 'key,value\nformat,1\nstarted,2026-03-0%sT00:00:00Z\nuuid,GPU-5d1e00\n' $night >history/$night/run.csv
        printf 'case,backend,mode,verdict\n%s\n' "$verdict" >history/$night/check.csv
    done
    exits 1 trend history
    cp listing history/accepted.csv
    exits 0 trend history
}

try_resource_file() {
    local name
    for name in first second; do
        echo "add_test($name bash [[$root/tests/on_gpu.sh]] printenv CUDA_VISIBLE_DEVICES)"
        echo "set_tests_properties($name PROPERTIES RESOURCE_GROUPS gpus:1)"
    done >CTestTestfile.cmake
    CUDA_VISIBLE_DEVICES=5,7 succeeds ctest -j 2 --verbose --resource-spec-file "$PWD/listing"
    has output '^[12]: 5$'
    has output '^[12]: 7$'
}

# Cron mails what the command prints.
try_crontab() {
    local command
    command=$(sed -n 's|^30 2 \* \* \* ||p' listing | sed 's|/srv/cvparity/||; s|git pull --ff-only|true|')
    make_checkout checkout "$small"
    succeeds sh -c "$command"
    [[ ! -s output && -e history-report/latest/index.html ]] || fail "a good night is mailed, or has no report"
    make_checkout checkout "$small --no-such-option"
    succeeds sh -c "$command"
    has output '^nightly WRONG CALL'
}

try_workflow() {
    local step
    make_checkout . "$small"
    while read -r -u 4 step; do
        GITHUB_STEP_SUMMARY=summary succeeds bash -eo pipefail -c "${step//\/srv\/cvparity\//}"
    done 4< <(sed -nE 's/^[ -]*run: (.+)/\1/p' listing)
    has summary '^    nightly PASSED'
    [[ -f site/index.html && ! -L site ]] || fail "the workflow has no report to upload"
}

try_last_line_of_night() {
    make_checkout . "--level quick $small"
    succeeds scripts/nightly --history history
    [[ $(tail -n 1 output) == "$(sed 's/\.\.\.$//' listing)"* ]] || fail "a night ends otherwise than the manual shows"
}

try_fitted_values() {
    exits 0 check transpose --backend "$root/examples/transpose.c"
    if grep -vxFf output listing; then fail "the output lacks those lines"; fi
}

declare -A tries=(
    [c-api.md:c:1]=try_host_call
    [c-api.md:c:2]=try_gpu_call
    [cases.md:text:1]=try_fitted_values
    [formats.md:csv:1]=try_table
    [install.md:cmake:1]=try_find_package
    [nightly.md:crontab:1]=try_crontab
    [nightly.md:text:1]=try_last_line_of_night
    [nightly.md:yaml:1]=try_workflow
    [owned-matrices.md:c:1]=try_owned_matrix
    [plug-ins.md:c:1]=try_kernel_outline
    [selftest.md:c:1]=try_planted_faults
    [surf.md:c:1]=try_surf
    [tracking.md:csv:1]=try_acceptance
    [tuning.md:c:1]=try_selector
    [validating-a-driver.md:csv:1]=try_waiver
    [validating-a-driver.md:json:1]=try_resource_file
)

# Saves each listing as PAGE:LANGUAGE:NUMBER.
mkdir listings
find "$root/README.md" "$root/docs" -name '*.md' -exec awk '
    /^ *```/ && fenced { fenced = 0; next }
    /^ *```/ { fenced = 1; language = substr($1, 4); name = FILENAME ":" language; sub(/.*\//, "", name); count[name]++; next }
    fenced && language !~ /^(sh|console|python)$/ { print >("listings/" name ":" count[name]) }' {} +
diff <(printf 'listings/%s\n' "${!tries[@]}" | sort) <(printf '%s\n' listings/* | sort) >output ||
    fail "each listing needs a function to try it"

for listing in "${!tries[@]}"; do
    echo "$listing"
    folder=$scratch/${tries[$listing]}
    mkdir "$folder"
    cp "listings/$listing" "$folder/listing"
    (
        cd "$folder"
        "${tries[$listing]}"
    )
done
