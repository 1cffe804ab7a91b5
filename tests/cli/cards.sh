#!/usr/bin/env bash
# --device all, on simulated devices: a run for each card, and a summary that is as bad as the worst.
# shellcheck source=tests/cli/steered.sh
source "$(dirname "${BASH_SOURCE[0]}")/steered.sh"
export SIMULATED_DEVICES=3 OMP_NUM_THREADS=1
cases=transpose/cols=2/rows=1..4
quick=(--backend "$steered" --shrink 0 --repeats 0)

exits 0 check "$cases" "${quick[@]}" --device all --junit junit.xml --out "$awkward"
has output '^\[2\] 4 passed, 0 failed$'
has output '^device 1, SIM-1: PASSED: 1 of '
has output '^PASSED on 3 of 3 cards'
exits 0 soak "${cases/1..4/2}" --backend "$steered" --minutes 0.001 --device=0,2 --out "$awkward"
for card in 0 1 2; do
    exits 0 verify "$awkward/SIM-$card"
    has "$awkward/SIM-$card/run.csv" "^uuid,SIM-$card\$"
    has "junit-SIM-$card.xml" 'failures="0"'
done
[ "$(echo "$awkward"/*/soak.csv | grep -o 'SIM-.' | xargs)" = 'SIM-0 SIM-2' ] || fail "the list was not kept to"
exits 0 trend "$awkward"

SIMULATED_FLAW=wrong SIMULATED_FLAWED=1 exits 1 check "$cases" "${quick[@]}" --device all --out one-bad
has output '^device 1, SIM-1: FAILED: 4 results'
has output '^\[1\]   repeat: .* --device 1$'
has output '^FAILED on 1 of 3 cards'
exits 0 verify one-bad/SIM-2

# The card that would have told the count is the broken one. Its earlier pass must not stand for today.
SIMULATED_FLAW=broken SIMULATED_FLAWED=0 exits 3 check "$cases" "${quick[@]}" --device all --out "$awkward"
has output '^device 0: INCOMPLETE: it has fallen off the bus'
has output '^device 2, SIM-2: PASSED'
exits 3 trend "$awkward"
exits 0 soak "${cases/1..4/2}" --backend "$steered" --minutes 0.001 --device=0,1 --out "$awkward"
exits 3 trend "$awkward"
exits 0 check "$cases" "${quick[@]}" --device all --out "$awkward"
exits 0 trend "$awkward"
exits 3 check "$cases" "${quick[@]}" --device 2,3
SIMULATED_DEVICES=0 exits 77 check "$cases" "${quick[@]}" --device all --out none
[ ! -e none ] || fail "no card left a folder"

# Each simulated device is slower than the one before.
ends 0 '^PASSED on 2 of 2' env "${steering[@]}" "$CVPARITY" bench "$cases" --backend "$steered" --device 0,1 --out timed
has output '^device 1, SIM-1 is slow: .* slower than on the other cards'
lacks output 'SIM-0 is slow'

refused() { exits 2 "${@:2}" && has output "$1"; }
refused 'names 1 twice' check "${quick[@]}" --device 1,1
refused "'x'" check "${quick[@]}" --device 0,x
refused 'runs on the host' check --backend ref --device all
refused 'is a pipe' check "${quick[@]}" --device all --cases <(echo "$cases")
refused 'is one run' check "${quick[@]}" --device all --out timed/SIM-0
refused 'one --device' check "${quick[@]}" --device all --level huge
refused 'no_such_routine' check no_such_routine "${quick[@]}" --device all
refused "'all'" sweep --backend "$steered" --device all

# stalled COMMAND...: sets `parent` once card 1 hangs in its third case, and the others have finished under the glob `runs`.
stalled() {
    rm -f mark
    "$@" >output 2>&1 &
    parent=$!
    await test -e mark
    for card in 0 2; do await eval "grep -qs '^check.finished,yes' $runs/SIM-$card/run.csv"; done
}
stalling=(SIMULATED_FLAW=stalls SIMULATED_FLAWED=1 "SIMULATED_MARK=$PWD/mark")
echo "$cases" >list.txt
set -m # as at a terminal, each command has a process group
for ending in INT:- TERM: KILL:; do
    runs=${ending%:*}
    listed=(check --must-pass list.txt "${quick[@]}" --device all --out "$runs")
    stalled env --default-signal "${stalling[@]}" "$CVPARITY" "${listed[@]}"
    kill "-$runs" -- "${ending#*:}$parent"
    code=0
    wait "$parent" || code=$?
    [ "$runs" = KILL ] || { [ "$code" = 3 ] && has output '^INCOMPLETE on 1 of 3 cards'; } || fail "$runs gave $code"
    for card in 0 1 2; do await flock --nonblock "$runs/SIM-$card" true; done
    has "$runs/SIM-1/verdict.txt" '2 passed, .* 2 not reached'
    exits 0 "${listed[@]}"
    has output '^\[0\] Resuming: 4 of 4'
    has output '^\[1\] Resuming: 2 of 4'
done

history=$PWD/nights
night=(SIMULATED_DEVICES=2 --device all "$cases")
ends 0 '^nightly PASSED: .*on each of 2 cards.*SIM-1: no earlier night.*slower than on the other' nightly "${night[@]}"
holds 2 '2*'
holds 0 '.night-*'
ends 1 '^nightly FAILED: .*SIM-1: the run does not verify: FAILED' \
    nightly SIMULATED_FLAW=wrong SIMULATED_FLAWED=1 "${night[@]}"
has output 'SIM-0: nothing is slower'
holds 4 '2*'
ends 1 '^nightly FAILED: .*SIM-1: 4 slower' nightly SIMULATED_FLAW=slow SIMULATED_FLAWED=1 "${night[@]}"
has "$history"/2*/again/run.csv '^uuid,SIM-1$'

# A card that the driver no longer lists is lost until it is back or accepted.
history=$PWD/dwindling
ends 0 '^nightly PASSED' nightly "${night[@]}"
ends 1 '^nightly FAILED: .*the history has .* lost.*SIM-1' nightly SIMULATED_DEVICES=1 "${night[@]:1}"
has "$history-report/latest/index.html" '<h1>.*Coverage lost'
has "$history-report/latest/index.html" 'not tested since.* on Simulated X1 .SIM-1'
printf '%s\n' case,until,card,reason '*,2999-01-01,SIM-1,Sent back' >"$history/accepted.csv"
exits 0 trend "$history"
rm "$history/accepted.csv"
ends 0 '^nightly PASSED' nightly "${night[@]}"

# Nor does the report stay green when all are gone.
ends 77 '^nightly NO GPU' nightly SIMULATED_DEVICES=0 "${night[@]:1}"
has "$history-report/latest/index.html" '<h1>.*Out of date'

# The faults of a night whose bench breaks off reach the history, on one card as on several.
cat >dying <<END
#!/bin/sh
case "\$*" in bench*--out*) exit 9 ;; esac
exec "$CVPARITY" "\$@"
END
chmod +x dying
for devices in all 1; do
    history=$PWD/dying-$devices
    CVPARITY=$PWD/dying ends 1 'bench broke off' \
        nightly SIMULATED_FLAW=wrong SIMULATED_FLAWED=1 "${night[@]}" --device "$devices"
    ends 0 '^nightly PASSED' nightly "${night[@]}" --device "$devices"
    has output '^4 cases fixed in '
done

history=$PWD/short
ends 3 '^nightly INCOMPLETE: .*lost a card' nightly SIMULATED_FLAW=broken SIMULATED_FLAWED=1 "${night[@]}"
holds 1 '2*'
ends 2 'cannot name several' nightly "${night[@]}" --shards 2

history=$PWD/resumed runs='resumed/.night-*/run'
night=(SIMULATED_DEVICES=3 --device all --must-pass list.txt --resume "$cases")
replace=yes stalled nightly "${stalling[@]}" "${night[@]}"
kill "$parent"
wait "$parent" && fail "an interrupted night passed"
has output 'INCOMPLETE: interrupted; .*--resume goes on with it'
ends 0 '^nightly PASSED' nightly "${night[@]}"
has output '^\[1\] Resuming: 2 of 4'
holds 3 '2*'
