#!/usr/bin/env bash
# What scripts/nightly concludes, night after night.
# shellcheck source=tests/cli/steered.sh
source "$(dirname "${BASH_SOURCE[0]}")/steered.sh"
steered_case=knn/type=f32/norm=l2/len=4/nq=4/nt=4/k=2

# night CODE PATTERN [NAME=VALUE...]: also sets `run`.
night() {
    ends "$1" "$2" nightly "${@:3}" "$cases"
    run=$(tail -n 1 output)
    run=${run##*; run }
    [ -f "$run/check.csv" ] || fail "the summary does not name the run"
}

night 0 '^nightly PASSED: 1 of [0-9]+ routines, 3 cases, strict, no GPU; no earlier night'
first=$run
before=$(digest "$first")
has "$history-report/latest/index.html" '</html>'
night 0 'nothing is slower, of 3 compared'
[ ! -e "$run/again" ] || fail "a quiet night measured again"

# One odd night, slow or fast, fails neither itself nor the next.
night 0 "1 slower at first but not when measured again \($steered_case\)" STEER=slow-once
has "$run/bench.csv" "^$steered_case,.*,1[0-9]{14}[.,]"
has "$run/again/bench.csv" "^$steered_case,.*,1[0-9]{13}[.,]"
lacks "$run/again/bench.csv" 'len=[35]'

# Nor does the slow one hide a regression.
night 1 "^nightly FAILED: 1 slower \($steered_case\)" STEER=slow
has "$run/slower.txt" "^$steered_case$"

history=$PWD/listed
echo "$steered_case" >list.txt
ends 0 '^nightly PASSED' nightly --must-pass list.txt "$cases"
has "$history"/*/verdict.txt '1 cases; 1 passed'

history=$PWD/fast
night 0 'no earlier night'
night 0 'nothing is slower' STEER=fast
night 0 'nothing is slower'

# A night without a time for the case leaves the others to judge it.
history=$PWD/broken
night 0 'no earlier night'
night 1 "check found a fault.*1 broken \($steered_case\)" STEER=wrong
night 1 '1 slower' STEER=slow

# So do the nights before a longer break.
history=$PWD/long-broken
night 0 'no earlier night'
for _ in 1 2 3; do
    night 1 'check found a fault' STEER=wrong
done
night 1 '1 slower' STEER=slow

# A regression fails two nights, and then is the baseline.
history=$PWD/lasting
mkdir "$history"
for copy in a b c; do
    cp -r "$first" "$history/$copy"
done
night 1 '1 slower' STEER=slow
night 1 '1 slower' STEER=slow
has "$history-report/latest/index.html" Regressed
for source in "$history" "$run"; do
    exits 0 export "$source" --format markdown
    has output '^### cvparity FAILED: 1 '
done
exits 0 export "$run" --format prometheus
has output '^cvparity_slower_cases.* 1$'
night 0 'nothing is slower.*open slowdown' STEER=slow
night 1 '^nightly FAILED: 1 broken' STEER=decline

# Lost coverage stays red until the case runs again, which under a waiver it does.
night 1 '^nightly FAILED: .*the history has 1 lost: 1 case not tested since' STEER=decline
exits 0 export "$run" --format prometheus --history "$history"
has output '^cvparity_standing_troubles.* [1-9]$'

# A slip in the list of what is accepted leaves no older report in place.
printf 'case,until,reason\nknn,31/12/2999,Later\n' >"$history/accepted.csv"
night 3 'trend failed' STEER=decline
has "$history-report/latest/index.html" 'until is .*31/12/2999'
rm "$history/accepted.csv"
printf 'case,backend,reason\nknn,*,Known\n' >"$awkward.csv"
night 0 PASSED STEER=wrong --waivers "$awkward.csv"

# Another backend, another card and an unfinished run are no baselines.
history=$PWD/others
night 0 'no earlier night' STEER=fast STEER_NAME=other
night 0 'no earlier night' STEER=fast
sed -i 's/^device,.*/device,Another card/' "$run/run.csv"
night 0 'no earlier night' STEER=fast
sed -i 's/finished,yes/finished,no/' "$run/run.csv"
night 0 'no earlier night'

# Cases that a filter leaves out are not missing from the comparison, but they are lost until that is accepted.
cases=knn/nq=4/nt=4/len=3
night 1 'nothing is slower, of 1 compared; the history has 2 lost'
printf 'case,until,reason\nknn,2999-01-01,Too slow\n' >"$history/accepted.csv"
night 0 'nothing is slower, of 1 compared'

# A time that the last night had, and this one lacks.
sed -i '2{p;s/,auto,/,gone,/}' "$run/bench.csv"
sed -i 's/^bench.rows,1/bench.rows,2/' "$run/run.csv"
night 1 '^nightly FAILED: 1 missing'

history=$PWD/$awkward
[ "$(digest "$first")" = "$before" ] || fail "a later night changed the first"
holds 4 '2*'
holds 0 '.night-*'
[ "$(find "$history-report" -maxdepth 1 -name '.site-*' -printf x)" = xx ] || fail "old reports pile up"
