#!/usr/bin/env bash
# Every command, option and file name of release 1.0 is still taken. stored.sh asserts what the commands answer.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/cli/common.sh
source "$here/../cli/common.sh"

# Options are read in order, so a refusal of the last means that all before it were taken.
while read -r -a words; do
    exits 2 "${words[@]}" --never-an-option
    has output "has no option '--never-an-option'"
done < <(grep -v '^#' "$here/1.0/commands.txt")
exits 2 list --no-such-thing --never-an-option
lacks output never-an-option

mapfile -t rows < <(grep -v '^#' "$here/1.0/run-files.txt")
[ "${#rows[@]}" = 41 ] || fail "run-files.txt has ${#rows[@]} routines"
exits 0 list --params "${rows[@]%% *}"
awk '/^[a-z]/ { routine = $1 } /^  Files for/ { print routine, $0 }' output >files
for row in "${rows[@]}"; do
    for name in ${row#* }; do
        has files "^${row%% *}: .* $name( |\$)"
    done
done

for level in quick full huge all; do
    exits 0 list hist_even --level $level
done
exits 0 info
for mode in default ptx machine-code lazy eager default-stream per-thread-stream graph pinned pageable stream-ordered; do
    has output "^ +$mode "
done
