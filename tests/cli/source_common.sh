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
