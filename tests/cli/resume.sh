#!/usr/bin/env bash
# A must-pass run goes on from wherever it was cut, and never from the rows of another build, backend, card or driver.
# shellcheck source=tests/cli/steered.sh
source "$(dirname "${BASH_SOURCE[0]}")/steered.sh"
paced=$3 simulated=$4 moody=$5
export OMP_NUM_THREADS=1

# cut_short RUN COPY BYTES: what a kill leaves after so much of the table.
cut_short() {
    rm -rf "$2" && mkdir "$2"
    sed -E 's/(^|\.)finished,yes/\1finished,no/; /^check\.(digest|rows)/d' "$1/run.csv" >"$2/run.csv"
    head -c "$3" "$1/check.csv" >"$2/check.csv"
}

# Seeded cuts, also within a row or a case, and with the zeros that a power cut leaves. One variant's faults are waived.
echo knn/type=u8/norm=l1/nq=2/nt=4/len=1..3 >list.txt
printf '%s\n' case,backend,variant,detail,reason 'knn,paced,wrong,*nothing was written*,"Known,' 'and open"' >known.csv
listed=(check --must-pass list.txt --backend "$paced" --waivers known.csv)
exits 0 "${listed[@]}" --out whole
RANDOM=1
for round in {1..8}; do
    cut_short whole cut $((RANDOM % $(wc -c <whole/check.csv)))
    ((round % 3 > 0)) || head -c 100 /dev/zero >>cut/check.csv
    exits 0 "${listed[@]}" --jobs $((1 + round % 2)) --out ./cut
    cmp whole/check.csv cut/check.csv || fail "round $round gave another table"
    has cut/verdict.txt '^ +3  knn.*Known'
    has output '^15 passed, 0 failed, 3 waived$'
    exits 0 verify cut --must-pass list.txt
done
has cut/verdict.txt '^Resumes '

# Several jobs leave gaps.
cut_short whole gaps 100000
sed -i '/len=1.*,plain-2,/d; /len=2.*,auto,/d' gaps/check.csv
exits 0 "${listed[@]}" --out gaps
has output '^Resuming: 1 of 3 '
diff <(sort whole/check.csv) <(sort gaps/check.csv) || fail "the gaps were not filled"

# A fault that was found stays, though it never comes again.
once=(check --must-pass list.txt --backend "$moody")
MOODS=r exits 1 "${once[@]}" --repeats 0 --shrink 0 --out slipped
cut_short slipped kept "$(head -n 3 slipped/check.csv | wc -c)"
exits 1 "${once[@]}" --out kept
has kept/check.csv ',rare,4,0$'
has kept/faults/1-knn/fault.txt 'found in: .*/len=1/'

# A kill while faults are saved leaves some whole, and a draft.
cut_short kept saving 100000
cp -r kept/faults saving
exits 1 "${once[@]}" --out saving
[ "$(ls saving/faults)" = 1-knn ] || fail "a fault was saved twice"
cut_short kept saving 100000
mkdir saving/.fault-draft && touch saving/.fault-draft/half
exits 1 "${once[@]}" --out saving
has saving/faults/1-knn/fault.txt 'found in: '
[ -z "$(find saving -name half -o -name .fault-draft)" ] || fail "the draft was kept"

# A finished run is kept only on request, and only if it is intact.
cp kept/check.csv before.csv
exits 1 "${once[@]}" --keep-finished --out kept
cmp before.csv kept/check.csv || fail "a finished run changed"
[ ! -e kept/faults/2-knn ] || fail "its fault was saved again"
sed -i 's/,fail,/,pass,/' kept/check.csv
MOODS=s exits 1 "${once[@]}" --keep-finished --shrink 0 --out kept
has output 'not resumed, since it is not as it was written'
exits 0 "${once[@]}" --out kept
lacks output Resuming
exits 2 check knn --backend ref --keep-finished

echo transpose/cols=2/rows=1..4 >turns.txt
cp "$simulated" mine.so
export SIMULATED_DEVICES=2
on_card=(check --must-pass turns.txt --backend ./mine.so)
exits 0 "${on_card[@]}" --out first

# starts_over KEY ARGUMENT...
starts_over() {
    cut_short first other 100000
    exits 0 "${on_card[@]}" "${@:2}" --out other
    has output "not resumed, since its $1 was"
    lacks output Resuming
    cmp first/check.csv other/earlier/check-1/check.csv || fail "the rows of another $1 were lost"
}
starts_over check.uuid --device 1
has other/run.csv '^uuid,SIM-1$'
exits 0 "${on_card[@]}" --out other/earlier/check-1
has output '^Resuming: 4 of 4'
SIMULATED_DRIVER=25.0 starts_over driver
starts_over check.profile --profile portable
{ cat "$CVPARITY" && echo; } >rebuilt && chmod +x rebuilt
CVPARITY=./rebuilt starts_over check.build_hash
echo >>mine.so
starts_over check.plugin_hash

# A task that Slurm runs again keeps its check, unless the node is of another kind.
task() {
    env SLURM_ARRAY_TASK_ID=0 "$@" bash "$scripts/shard.sbatch" "$scripts" "$CVPARITY" "$PWD" 2 \
        -- "${on_card[@]}" -- bench transpose/cols=2/rows=1,2 --backend ./mine.so --seconds 0.001 ||
        fail "the task failed: $(cat 0.log)"
}
task
task
has 0.log '^Resuming: 2 of 2'
task SIMULATED_DRIVER=25.0
has 0/run.csv '^driver,25.0'
has 0/earlier/attempt-*/run.csv '^driver,24.1.3'

# A card fails its shard and the task is lost. The card that takes over passes, which undoes nothing.
halves=(--backend ./mine.so --repeats 0)
timed=(bench 'transpose/cols=2/rows=1,2' --backend ./mine.so --seconds 0.001)
half() { exits "$1" check --must-pass turns.txt "${halves[@]}" --shard "$2/2" --out "half$2" "${@:3}"; }
SIMULATED_FLAW=wrong half 1 0
cp -r half0/faults saved
cut_short half0 lost "$(($(head -n 2 half0/check.csv | wc -c) + 9))"
rm -r half0 && mv lost half0 && mv saved half0/faults
half 0 0 --device 1
SIMULATED_FLAW=wrong SIMULATED_DRIVER=23.0 half 1 1
half 0 1
exits 1 merge half0 half1 --out joined
has output '^The faults of an earlier attempt count: half0/earlier/check-1$'
has output '^check, 2 shards: 4 passed, 1 failed'
has joined/check.csv ',fail,.*in an earlier attempt on .*, SIM-0: '
has joined/faults/1-transpose/fault.txt '^card: +SIM-0'
exits 1 verify joined --must-pass turns.txt
lacks output DAMAGED
mkdir fleets && cp -r joined fleets/1
head -c 100 /dev/zero >>half0/earlier/check-1/check.csv
exits 2 merge half0 half1 --out unread
has output 'earlier attempt may have found a fault'
mv half0/earlier/check-1 void
exits 0 merge half0 half1 --out cleared
cp -r cleared fleets/2
exits 1 trend fleets
has output '^verdicts FAILED: 1 flaky$'

# So too for times. A fault that came again is counted once.
SIMULATED_FLAW=wrong exits 1 "${timed[@]}" --out times
SIMULATED_FLAW=wrong exits 1 "${timed[@]}" --out times
exits 0 "${timed[@]}" --out times
exits 1 merge times --out timed
has output '^bench, 1 shard: 2 passed, 2 failed'

# A night that was killed. Its check hangs at length 4.
echo "$cases" >night.txt
night=(--must-pass night.txt --resume "$cases")
killed_night() {
    rm -f mark
    replace=yes nightly STEER=hold "STEER_MARK=$PWD/mark" "${night[@]}" >output 2>&1 &
    await test -s mark
    kill -9 $! "$(<mark)"
    wait $! || true
    await flock --nonblock "$history"/.night-*/lock true
}
killed_night
ends 0 '^nightly PASSED' nightly "${night[@]}"
has output '^Resuming: 1 of 3'
killed_night
ends 0 '^nightly PASSED' nightly STEER_VERSION=2 "${night[@]}"
has output 'not resumed, since its check.backends'
holds 2 '2*'
ends 2 'needs --must-pass' nightly --resume
