# shellcheck shell=bash disable=SC2034
# Sourced by the tests of scripts/nightly and scripts/fleet, whose arguments are the steered plug-in and its clock.
scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../scripts" && pwd)
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

steered=$1 cases=knn/nq=4/nt=4/len=3,4,5
# shellcheck disable=SC2016
awkward='"$(touch injected)" `touch injected` 100%a * é'
history=$PWD/$awkward
cp "$2" "$scratch/clock.so" # LD_PRELOAD takes no spaces
steering=("LD_PRELOAD=$scratch/clock.so" OMP_NUM_THREADS=1)

# ends CODE PATTERN COMMAND...: runs it into the file `output`, whose last line must match.
ends() {
    local code=0
    "${@:3}" >output 2>&1 || code=$?
    [ "$code" = "$1" ] || fail "${*:3} exited with $code, not $1"
    tail -n 1 output | grep -qE -- "$2" || fail "the last line of ${*:3} lacks /$2/"
    [ ! -e injected ] || fail "text was run as a command"
}

# nightly [NAME=VALUE...] [ARGUMENT...]: in an environment as bare as cron's.
nightly() {
    local variables=()
    while [[ ${1:-} == [A-Z]*=* ]]; do
        variables+=("$1")
        shift
    done
    ${replace:+exec} env -i PATH=/usr/bin:/bin "${steering[@]}" "${variables[@]}" \
        "$scripts/nightly" --program "$CVPARITY" --backend "$steered" --history "$history" "$@"
}

# await COMMAND...: until it succeeds.
await() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || fail "waited in vain for: $*"
        sleep 0.05
    done
}

# holds COUNT GLOB: how many entries of the history match.
holds() {
    local found
    found=$(find "$history" -mindepth 1 -maxdepth 1 -name "$2" -printf x)
    [ "${#found}" = "$1" ] || fail "the history has ${#found} of $2, not $1"
}

# Every byte of the history's runs.
digest() { (cd "$history" && find "$@" -type f -print0 | sort -z | xargs -0 cat | cksum); }
