#!/usr/bin/env bash
# scripts/nightly under wrong calls, without a GPU, killed, and beside a second writer.
# shellcheck source=tests/cli/steered.sh
source "$(dirname "${BASH_SOURCE[0]}")/steered.sh"

ends 2 "^nightly WRONG CALL: unknown argument '--nonsense'" nightly --nonsense
ends 2 'needs a value' nightly --level
ends 2 "quick or full, not 'huge'" nightly --level=huge
ends 2 'no_such_routine' nightly no_such_routine
ends 2 '--noise' nightly --noise much
ends 2 'WRONG CALL: .*--seconds' nightly --seconds few
ends 2 'is not a program' nightly --program absent
ends 2 'needs --shards' nightly --sbatch --time=1
ends 2 'check refused' nightly --waivers absent.csv "$cases"
ends 77 '^nightly NO GPU' \
    env CUDA_VISIBLE_DEVICES= "$scripts/nightly" --program "$CVPARITY" --history "$history" "$cases"
holds 0 '[!.]*'
holds 0 '.night-*'

ends 0 PASSED nightly "$cases"
first=("$history"/*)
before=$(digest "${first[0]}")
ends 2 'is one run' nightly --history "${first[0]}"

# start_held NAME: a night that stops in its check until the file NAME is emptied. Sets `night` and `checker`.
start_held() {
    replace=yes nightly STEER=hold "STEER_MARK=$PWD/$1" "$cases" >"$1.log" 2>&1 &
    night=$!
    await test -s "$1"
    checker=$(<"$1")
}

# finish NAME PROCESS: waits for a held night, and passes on its output and its status.
finish() {
    local code=0
    wait "$2" || code=$?
    cat "$1.log"
    return "$code"
}

start_held stopped
kill "$night"
ends 3 '^nightly INCOMPLETE: interrupted; report .*; nothing was added' finish stopped "$night"
[ ! -e "/proc/$checker" ] || fail "the check outlived its night"

start_held crashed
kill -9 "$checker"
ends 3 'check broke off with status 137' finish crashed "$night"

start_held killed
kill -9 "$night" "$checker"
wait "$night" || true
holds 1 '2*'
left=("$history"/.night-*)
[ -d "${left[0]}/run" ] || fail "the killed night left nothing to clear away"
await flock --nonblock "${left[0]}/lock" true

# Each writer clears away what the dead left, and leaves the living alone.
start_held one
one=$night
start_held two
holds 2 '.night-*'
[ ! -e "${left[0]}" ] || fail "the killed night's folder stays"
has "$history/.unfinished/${left[0]##*/.}/run.csv" '^finished,no'
# Take the names that both would get, as other writers of the same second do.
for run in "$history"/.night-*/run; do
    taken=$history/$(sed -n 's/^started,//p' "$run/run.csv" | tr : -)
    [ -e "$taken" ] || cp -r "${first[0]}" "$taken"
done
earlier=("$history"/2*)
all_before=$(digest "${earlier[@]}")
truncate -s 0 one two
ends 0 'PASSED.*Z_[0-9]+$' finish one "$one"
ends 0 'PASSED.*Z_[0-9]+$' finish two "$night"
holds $((${#earlier[@]} + 2)) '2*'
holds 0 '.night-*'
[ "$(digest "${earlier[@]}")" = "$all_before" ] || fail "a writer changed another's run"
[ "$(digest "${first[0]}")" = "$before" ] || fail "the first run has changed"
has "$history-report/latest/index.html" '</html>'

# A baseline that cannot be read makes the night incomplete, and tonight's run is still kept.
history=$PWD/damaged
ends 0 PASSED nightly "$cases"
first=("$history"/*)
echo '"unclosed' >>"${first[0]}/bench.csv"
ends 3 'the comparison with .* failed' nightly "$cases"
holds 2 '2*'
