#!/usr/bin/env bash
# trend, on a simulated history and on hand-made ones. Takes the simulator.
# shellcheck source=tests/cli/made_runs.sh
source "$(dirname "$0")/made_runs.sh"
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# Cases 1 to 50 of 500 step on night 55, with the driver.
"$1" write simulated 60 500 1
exits 1 trend simulated --csv
has output '^cvparity: FAILED: 1 failing$'
sed -i '/^cvparity: /d' output
[ "$(head -1 output)" = case,backend,run,ratio ] || fail "the header is wrong"
found=$(grep -cE 'nq=([1-9]|[1-4][0-9]|50)/.*,gpu,night-5[456]-1,1\.[01]' output)
((found >= 48 && $(wc -l <output) - 1 - found <= 4)) || fail "$found of 50 steps were found, or too much else"
exits 1 trend simulated --out verdicts
grep -A1 '^night-55-1 ' output >group
has group 'driver changed: 580 -> 590'
has verdicts/trend.csv ',night-55-1,.*,Simulated,[0-9]+,[0-9]+,driver,Simulated$'

# Names run against the dates, and two models take turns. One odd night or two are no change.
for day in $(seq 20); do
    medians step=$((day >= 12 ? 8000 : 10000)) odd=$((day == 5 || day >= 19 ? 30000 : 10000)) \
        undone=$((day >= 6 && day < 15 ? 12000 : 10000)) | made_run "made/$((100 - day))" "$day" device,A
    medians step=50000 | made_run "made/b$day" "$day" device,B
done
medians step=99999 | made_run made/killed 21 device,A finished,no
medians step=? | made_run made/damaged 22 device,A
medians step=? | made_run made/.partial 23 device,A
mkdir made/site
ln -s 80 made/latest
touch made/notes.txt
code=0
"$CVPARITY" trend made --csv >table 2>output || code=$?
((code == 3)) || fail "no slowdown is open, but the newest runs are not whole"
printf '%s\n' case,backend,run,ratio undone,gpu,94,1.2 step,gpu,88,0.8 undone,gpu,85,0.83333 | diff - table ||
    fail "--csv printed something else"
has output "'killed' is left out of the history: it is unfinished"
has output "'damaged' is left out .*line 2"
has output "'site' is left out .*not a run"
lacks output 'partial|notes|latest'

# The last line agrees with the exit code, also after a remark on standard error.
for day in {1..8}; do
    medians step=$((day > 4 ? 20000 : 10000)) | made_run "slowed/$day" "$day"
done
medians step=20000 new=1 | made_run slowed/9 9
exits 1 trend slowed
[ "$(tail -n 1 output)" = 'speed FAILED: 1 open slowdown' ] || fail "the last line hides the slowdown"
lacks output PASSED
exits 1 trend slowed --csv
has output '^cvparity: FAILED: 1 open slowdown$'

# An unfinished run keeps its faults, and its passes mend nothing.
printf '%s\n' case,backend,verdict,median_ns a,gpu,fail, b,gpu,pass,1 | made_run cut/1 1 finished,no
printf '%s\n' case,backend,verdict,median_ns a,gpu,pass,1 b,gpu,fail, | made_run cut/2 2 finished,no
exits 1 trend cut
has output '^verdicts FAILED: 1 failing, 1 not rerun$'
medians a=1 b=1 | made_run cut/3 3
exits 0 trend cut

medians step=1 | made_run young/only 1
exits 0 trend young
has output 'too few to show a change'
exits 2 trend young/only
has output 'a history is a folder of runs'
exits 2 trend made/site
exits 2 trend nowhere
