#!/usr/bin/env bash
# Usage: completion.sh PROGRAM
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=packaging/cvparity.bash
source "$root/packaging/cvparity.bash"
ln -s "$1" cvparity
CVPARITY=$PWD/cvparity

# offer WORD...: completes the last word into the file `offered`.
offer() {
    COMP_WORDS=("$CVPARITY" "$@") COMP_CWORD=$#
    _cvparity "$CVPARITY" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    printf '%s\n' "${COMPREPLY[@]}" >offered
}

offer ''
has offered '^check$'
has offered '^merge$'
mapfile -t commands < <(grep -v '^-' offered)
for command in "${commands[@]}"; do
    offer "$command" -
    succeeds diff offered <(options_of "$command")
    has offered '^--help$'
done

offer check --backend ref ''
succeeds diff offered <("$CVPARITY" list --routines)
offer run kn
has offered '^knn$'
offer bench --backend r
has offered '^ref$'
offer bench --level ''
succeeds diff offered <(printf '%s\n' full quick)
offer check --profile p
has offered '^portable$'
offer export --format g
succeeds diff offered <(printf '%s\n' gbench gha)

# Offering nothing leaves these to bash's completion of file names.
for line in 'check --out k' 'run knn query = k' 'run knn k' 'report k' 'nonsense k'; do
    read -r -a words <<<"$line"
    offer "${words[@]}"
    lacks offered .
done
