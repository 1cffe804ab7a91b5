#!/usr/bin/env bash
# Usage: examples.sh ref|gpu BUILD PLUG-IN [PAGE...]
# Runs the commands of README.md and docs/ in order, each page in a shell and a folder of its own, with BUILD installed
# under ~/.local. examples.txt lists those that are left out or cut short.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(realpath "$here/../..") backend=$1 build=$(realpath "$2") users_plugin=$(realpath "$3") pages=("${@:4}")
# shellcheck source=tests/cli/common.sh
source "$here/common.sh"
need_backend "$backend"
command -v pkg-config >/dev/null || exit 77
[[ $backend == gpu ]] || export CUDA_VISIBLE_DEVICES=
export HOME=$scratch XDG_CACHE_HOME=$scratch/cache PATH=$scratch/.local/bin:$PATH
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd OPENCV_OPENCL_DEVICE=:CPU:
export POCL_WORK_GROUP_SPECIALIZATION=0 POCL_CACHE_DIR=$build/tests/cli/pocl-cache # see pocl.sh
cmake --install "$build" --prefix ~/.local >output 2>&1 || fail "installing"
mapfile -t rows < <(grep '^[a-z]' "$here/examples.txt")

cvparity() {
    if [[ $backend == ref && $1 =~ ^(check|bench|sweep|soak|run)$ && $* != *--backend* ]]; then set -- "$@" --backend ref; fi
    command cvparity "$@"
}

# first_block LANGUAGE PAGE
first_block() { awk -v fence='```'"$1" '/^```/ { if (inside) exit; inside = $0 == fence; next } inside' "$root/$2"; }

small_run() { cvparity bench sum/rows=40/cols=50 --seconds 0.01 --out "$1"; }

# Makes the files that the page's text supposes.
stand_ins() {
    ln -s "$root"/{adapters,datasets,examples,results} .
    ln -s "$build" build
    case $page in
    docs/c-api.md)
        export PKG_CONFIG_PATH=~/.local/lib/pkgconfig LD_LIBRARY_PATH=~/.local/lib
        first_block c "$page" >nearest.c
        ;;
    docs/cases.md) ln -s "$users_plugin" mine.so ;;
    docs/formats.md)
        small_run RUN
        cvparity export RUN --format gbench >old.json
        ;;
    docs/install.md) cp "$root/tests/install/consumer/client.c" mine.c ;;
    docs/method.md)
        cp examples/knn.cu half.cu
        ln -s "$users_plugin" my.so
        ;;
    docs/nightly.md)
        export GITHUB_STEP_SUMMARY=summary.md
        small_run HISTORY/night
        ln -s HISTORY/night RUN
        ;;
    docs/peers/opencv.md) ln -s "$root"/{core,include} . ;;
    docs/results.md)
        for shard in 1 2 3; do
            cvparity check --level full sum/type=u8/rows=1..8/cols=50 --shard $shard/4 --out s$shard
        done
        ln -s results/h100/modes RUN # not made with --must-pass, so it does not conform
        ;;
    docs/tracking.md)
        small_run old
        mkdir nights HISTORY
        for name in new OLD RUN {nights,HISTORY}/{1,2}; do cp -r old "$name"; done # copies, since times vary
        ;;
    docs/tuning.md)
        first_block csv docs/formats.md >mine.csv
        cvparity sweep transpose/type=f32/rows=512/cols=128,256,512 --backend examples/transpose.c --define HEIGHT=1,8,64 --out mine
        ;;
    docs/your-files.md)
        cp examples/knn.cu mine.cu
        cp datasets/descriptors/sift_f32_query.npy q.npy
        cp datasets/descriptors/sift_f32_train.npy t.npy
        ;;
    esac
}

# Applies the rows of examples.txt to $text, and sets $left_out and $codes.
classify() {
    local row class pattern detail
    left_out='' codes=0
    for row in "${rows[@]}"; do
        class=${row%% | *} detail=${row##* | } pattern=${row#* | }
        pattern=${pattern% | *}
        [[ "$page: $text" =~ $pattern ]] || continue
        echo "$row" >>~/matched
        case $kind:$backend:$class in
        command:*:never | command:ref:card | shown:*:varies) left_out=${left_out:-$class} ;;
        command:*:needs) [[ -e $detail ]] || left_out=${left_out:-$class} ;;
        command:*:cut | command:ref:host) text=$(sed -E "s#$pattern#$detail#" <<<"$text") ;;
        command:*:exit) codes=$detail ;;
        esac
    done
}

# Prints a line for each command and each shown line, which starts with what became of it.
run_page() {
    local kind block text left_out codes code
    while read -r -u 3 kind block text; do
        classify
        if [[ -n $left_out ]]; then
            echo "$left_out $page:$block $text"
        elif [[ $kind == command ]]; then
            code=0
            eval "$text" </dev/null >~/output 2>&1 || code=$?
            if [[ " $codes " == *" $code "* ]]; then
                echo "ran $page:$block $text"
            else
                echo "FAILED $page:$block $text: exit code $code"
                tail -n 20 ~/output >&2
            fi
        elif awk '{ $1 = $1; print }' ~/output | grep -xF -- "$text" >/dev/null; then
            echo "seen $page:$block $text"
        else
            echo "FAILED $page:$block the output lacks: $text"
            tail -n 20 ~/output >&2
        fi
    done 3< <(awk -f "$here/examples.awk" "$root/$page")
}

((${#pages[@]})) || mapfile -t pages < <(cd "$root" && find README.md docs -name '*.md' | sort)
for page in "${pages[@]}"; do
    (
        mkdir -p ~/"$page"
        cd ~/"$page"
        stand_ins >&2
        run_page
    )
done | tee outcomes

: >output
if grep '^FAILED' outcomes >output; then fail "these examples:"; fi
if (($# == 3)) && printf '%s\n' "${rows[@]}" | grep -vxFf ~/matched >output; then fail "these rows match nothing:"; fi
cut -d ' ' -f 1 outcomes | sort | uniq -c
