# shellcheck shell=bash
# Sourced by the tests of source files as backends, whose argument is the folder of the examples.
# shellcheck disable=SC2034
examples=$(realpath "$1")
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export XDG_CACHE_HOME="$PWD/cache \"\$(touch RAN)" TMPDIR="$scratch/tmp"
mkdir "$TMPDIR"
cache=$XDG_CACHE_HOME/cvparity-kernels
# shellcheck disable=SC2016
awkward='a "b`touch RAN`$(touch RAN)\é'"'"

# fact FOLDER KEY
fact() { sed -n "s/^$2,//p" "$1/run.csv"; }

# repeats FOLDER PATTERN: the commands of its first saved fault and of its export both show that fault.
repeats() {
    local stored repeat
    exits 0 export "$1" --format junit
    stored=$(grep -om1 'cvparity check [^<]*' output | sed "s/&#39;/'/g; s/&#34;/\"/g")
    for repeat in "$(sed -n 's/^repeat: //p' "$1"/faults/1-*/fault.txt)" "$stored"; do
        eval "exits 1 check ${repeat#* check }"
        has output "$2"
    done
}
