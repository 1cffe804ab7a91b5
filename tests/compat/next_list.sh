#!/usr/bin/env bash
# Usage: next_list.sh FOLDER
# A list made from today's cases holds the list before it and more cases of every routine, each once.
next_list=$1/next_list
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

"$next_list" cases 2 >made.txt 2>output || fail "next_list"
grep -h '^[a-z]' "$DATASETS/must-pass/1.txt" made.txt >ids.txt
exits 0 list --cases made.txt
cmp ids.txt output || fail "the list is not in canonical form, or repeats a case"
exits 0 list --routines
cut -d / -f 1 made.txt | grep '^[a-z]' | uniq | cmp - output || fail "a routine gains no case"
