#!/usr/bin/env bash
# scripts/fleet on a real Slurm. sbatch --wait looks after 2, 10 and 42 s, so the scenarios run side by side.
# shellcheck source=tests/cli/slurm.sh
source "$(dirname "${BASH_SOURCE[0]}")/slurm.sh"
# shellcheck source=tests/cli/steered.sh
source "$(dirname "${BASH_SOURCE[0]}")/steered.sh"
start_slurm "$scratch/slurm"

# fleet [OPTION...]: checks the steered plug-in in two shards.
fleet() {
    ${replace:+exec} env "${steering[@]}" "$scripts/fleet" --program "$CVPARITY" --shards 2 --out run "$@" \
        -- check --backend "$steered" "$cases"
}

is_empty() { [ -z "$(squeue --noheader --name "$1")" ]; }

passing() {
    local out="$awkward"$'\n'. plug_in=$PWD/$awkward.so
    cp "$steered" "$plug_in"
    ends 0 '^\.$' env "${steering[@]}" "$scripts/fleet" --program "$CVPARITY" --shards=4 --out "$out" --time 5 \
        -- check --backend "$plug_in" "$cases" -- bench --backend "$plug_in" "$cases"
    has "$out/run.csv" '^finished,yes'
    [ "$(cat "$out/check.csv" "$out/bench.csv" | grep -c ,pass)" = 6 ] || fail "the merged run lacks cases"
}

failing() {
    STEER=wrong ends 1 'shards with faults: [01];' fleet --out 'back\slash'
    has 'back\slash/check.csv' 'len=4.*,fail,'
    has output 'found a fault; its log is .*back\\slash/shards/[01].log'
}

killed() {
    local shard
    (
        await test -s mark
        scancel "$(tr '\0' '\n' <"/proc/$(<mark)/environ" | awk -F= '
            { value[$1] = $2 } END { print value["SLURM_ARRAY_JOB_ID"] "_" value["SLURM_ARRAY_TASK_ID"] }')"
    ) &
    STEER=hold STEER_MARK=$PWD/mark ends 3 'lost shards: [01];' fleet --out 100%a
    shard=$(sed -n 's|^shard \([01]\)/2 .*; its log is .*100%a/shards/\1.log$|\1|p' output)
    has "100%a/shards/$shard.log" CANCELLED
    [ ! -e 100%a/run.csv ] || fail "a fleet that lost a task left a run"
}

# The task that is lost has a case to its name by then, and the other has finished.
resumed() {
    local shard listed=(env "${steering[@]}" "$scripts/fleet" --program "$CVPARITY" --shards 2 --out run
        -- check --backend "$steered" --must-pass list.txt)
    echo knn/nq=4/nt=4/len=1,2,3,5,6,7,4 >list.txt
    (await test -s mark && await grep -qs finished run/shards/{0,1}.status && kill -9 "$(<mark)") &
    STEER=hold STEER_MARK=$PWD/mark ends 3 'lost shards: [01]; the same command resumes' "${listed[@]}"
    shard=$(sed -n 's/.*lost shards: \([01]\).*/\1/p' output)
    ends 2 'another command' "${listed[@]}" --profile portable
    cp -r run upgraded
    ends 0 'All shards passed' "${listed[@]}"
    has output 'Job .*: 1 shards'
    has "run/shards/$shard.log" '^Resuming: [1-9] of'
    exits 0 verify run --must-pass list.txt
    ends 2 'not an empty folder' "${listed[@]}"

    rm -r run && mv upgraded run
    STEER_VERSION=2 ends 0 'All shards passed' "${listed[@]}"
    has output 'do not fit the others'
    has run/run.csv '^check.backends,steered 2$'
}

interrupted() {
    set -m # as at a terminal: the script has a process group, and does not ignore Ctrl-C
    STEER=hold STEER_MARK=$PWD/mark replace=yes fleet --job-name interrupted >output 2>&1 &
    local script=$! code=0
    await test -s mark
    if is_empty interrupted; then fail "sbatch did not get its option"; fi
    (cd "$(mktemp -d ./second-XXX)" && ends 2 'another fleet is at work' fleet --out ../run)
    kill -INT -- "-$script"
    wait "$script" || code=$?
    ((code == 3)) || fail "Ctrl-C gave $code"
    has output 'is cancelled'
    await is_empty interrupted
}

without_gpu() {
    CUDA_VISIBLE_DEVICES='' steered=gpu ends 77 'without a GPU: 0 1' fleet
}

wrong_calls() {
    ends 2 'needs a number' fleet --shards 0
    ends 2 'cannot be passed' fleet --array=1-2
    ends 2 'must follow' fleet -- soak
    ends 2 "sets each task's --out" fleet -- bench --out=elsewhere
    ends 2 'cannot name several' fleet -- bench --device all
    ends 2 'not an empty folder' fleet --out .
    ends 3 'sbatch submitted nothing' fleet --partition absent
    cases=no_such_routine ends 2 'called wrongly: 0 1' fleet
    has output no_such_routine
}

a_night() {
    history=$PWD/$awkward
    ends 0 PASSED nightly "$cases"
    ends 1 '^nightly FAILED: 1 slower' nightly STEER=slow "SLURM_CONF=$SLURM_CONF" --shards 2 --sbatch --time=5 "$cases"
    holds 2 '2*'
    [ "$(grep -c '^== Job' output)" = 2 ] || fail "the case was not measured again on a node"
}

a_resumed_night() {
    local night=("SLURM_CONF=$SLURM_CONF" --shards 2 --must-pass list.txt --resume "$cases")
    history=$PWD/nights
    echo "$cases" >list.txt
    (await test -s mark && kill -9 "$(<mark)") &
    ends 3 'resume goes on with it' nightly STEER=hold "STEER_MARK=$PWD/mark" "${night[@]}"
    ends 0 '^nightly PASSED' nightly "${night[@]}"
    has output 'Resuming: 1 of 2 shards'
    exits 0 verify "$history"/2* --must-pass list.txt
}

scenarios=()
for scenario in a_night a_resumed_night passing failing killed resumed interrupted without_gpu wrong_calls; do
    mkdir "$scenario"
    (cd "$scenario" && "$scenario") &
    scenarios+=("$!")
done
failures=0
for scenario in "${scenarios[@]}"; do
    wait "$scenario" || ((++failures))
done
((failures == 0))
