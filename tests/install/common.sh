# shellcheck shell=bash
# Sourced by the tests of installing: what a user does with cvparity, done outside the checkout.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/cli/common.sh
source "$root/tests/cli/common.sh"
unset CVPARITY_DATASETS CMAKE_BUILD_TYPE CMAKE_EXPORT_COMPILE_COMMANDS CFLAGS LDFLAGS
export OMP_WAIT_POLICY=passive
touch output

# A case that reads a dataset.
real_case=knn/type=u8/norm=hamming/len=32/nq=1500/nt=1999/fill=orb

# Build tools do not all survive the quote in the usual folder's name.
consumer=$scratch/consumer
cp -r "$root/tests/install/consumer" "$consumer"
cp "$root/adapters/example/host.c" "$consumer"

succeeds() { "$@" >output 2>&1 || fail "$*"; }

options_of() { "$CVPARITY" "$1" --help | sed '1,/^Options:/d' | awk '/^  -/ { print $1 }'; }

# global_names NM_OPTION FILE
global_names() { nm "$1" --defined-only "$2" | awk 'NF == 3 { print $3 }' | sort -u; }

# do_main_job DATASETS, with the program in CVPARITY
do_main_job() {
    exits 0 info
    exits 0 check "$real_case" sum/rows=40/cols=50 --backend ref --out job
    has job/check.csv '^knn/.*fill=orb.*,pass,'
    exits 0 bench knn/nq=64/nt=64 --backend ref --seconds 0.05 --out job
    has job/bench.csv '^knn/.*,ref,'
    exits 0 report job --out site
    has site/index.html '</html>'

    local orb=$1/descriptors/orb values=$((1500 * 8 * 4))
    exits 0 run knn "query=${orb}_query.npy" "train=${orb}_train.npy" norm=hamming k=8 --backend ref --out matches
    succeeds cmp <(tail -c $values matches/index.npy) <(tail -c $values "${orb}_knn8_index.npy")
}

# check_products FOLDER: runs the clients that were built there, and checks the plug-in.
check_products() {
    local kind
    for kind in shared static; do
        succeeds "$1/client_$kind"
        has output '^ref: the neighbours are right'
        readelf -d "$1/client_$kind" >"$kind.needs"
    done
    has shared.needs 'NEEDED.*\[libcvparity\.so\.[0-9]+\]'
    lacks static.needs 'NEEDED.*libcvparity'

    [[ $(global_names -D "$1/libplugin.so") == cvp_backend_entry ]] || fail "the plug-in exports more than its entry"
    exits 0 check count_non_zero/type=u8/rows=33/cols=70/drill=none,refusals --backend "$1/libplugin.so" --out plugged
    has plugged/check.csv ',mine,.*,pass,'
}

# use_with_cmake OPTION...: builds the user's project, and sets CVPARITY to the program that it was given.
use_with_cmake() {
    local generator=()
    if command -v ninja >/dev/null; then generator=(-G Ninja); fi
    succeeds cmake -S "$consumer" -B "$consumer/build" "${generator[@]}" "$@"
    succeeds cmake --build "$consumer/build" --parallel "$(getconf _NPROCESSORS_ONLN)"
    CVPARITY=$(<"$consumer/build/program_path")
    check_products "$consumer/build"
}

# compile_with OUTPUT SOURCE "PKG-CONFIG ARGUMENTS" FLAG...: xargs undoes pkg-config's escapes, as make's shell would.
compile_with() {
    local arguments
    read -r -a arguments <<<"$3"
    pkg-config --cflags --libs "${arguments[@]}" >flags 2>output || fail "pkg-config $3"
    succeeds xargs -a flags cc -std=c17 -Wall -Werror -o "by_hand/$1" "$consumer/$2" "${@:4}"
}

use_with_pkg_config() {
    mkdir by_hand
    compile_with client_shared client.c cvparity
    compile_with client_static client.c "--static cvparity" -l:libcvparity.a -Wl,--as-needed
    compile_with libplugin.so host.c cvparity-validate -shared -fPIC -Wl,--no-undefined
    check_products "$PWD/by_hand"
}

# Makes pkg-config and the loader look in a prefix.
search_prefix() {
    PKG_CONFIG_PATH=$(dirname "$(find "$1" -name cvparity.pc)")
    LD_LIBRARY_PATH=${PKG_CONFIG_PATH%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    export PKG_CONFIG_PATH LD_LIBRARY_PATH
}

# run_a_night FOLDER: the scripts installed there use the installed program, and write under the current folder.
run_a_night() {
    succeeds "$1/scripts/nightly" --backend ref --seconds 0.05 sum/rows=40/cols=50
    has output '^nightly PASSED'
    has runs/history-report/latest/index.html '</html>'

    # An sbatch that runs the one task itself, from the script on.
    mkdir stand_in
    cat >stand_in/sbatch <<'END'
#!/bin/sh
while [ "${1#--}" != "$1" ]; do shift; done
echo 1
SLURM_ARRAY_TASK_ID=0 exec bash "$@"
END
    chmod +x stand_in/sbatch
    PATH=$PWD/stand_in:$PATH succeeds "$1/scripts/fleet" --shards 1 --out fleet -- check sum/rows=40/cols=50 --backend ref
    has fleet/check.csv '^sum/.*,pass,'
}

# use_installed PREFIX
use_installed() {
    use_with_cmake "-DCMAKE_PREFIX_PATH=$1"
    [[ $CVPARITY -ef $1/bin/cvparity ]] || fail "CMake found $CVPARITY, which is not under $1"
    use_with_pkg_config
    do_main_job "$1/share/cvparity/datasets"
    run_a_night "$1/share/cvparity"
}
