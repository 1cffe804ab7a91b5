# shellcheck shell=bash
# Sourced by the command-line tests: a scratch folder with an awkward name, and assertions.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/a b'é"
cd "$scratch/a b'é"

fail() {
    echo "FAILED: $*" >&2
    cat output >&2
    exit 1
}

# exits CODE ARGUMENT...: runs cvparity into the file `output`.
exits() {
    local wanted=$1 code=0
    shift
    "$CVPARITY" "$@" >output 2>&1 || code=$?
    [ "$code" = "$wanted" ] || fail "cvparity $* exited with $code, not $wanted"
}

# has FILE PATTERN
has() {
    grep -qE -- "$2" "$1" || fail "$1 lacks /$2/: $(head -c 3000 "$1")"
}

lacks() {
    [ -e "$1" ] || fail "there is no $1 to search"
    if grep -qE -- "$2" "$1"; then fail "$1 has /$2/"; fi
}

# Skips the test if it is for the GPU and there is none.
need_backend() {
    [ "$1" != gpu ] || "$CVPARITY" info --require-gpu >/dev/null || exit 77
}
