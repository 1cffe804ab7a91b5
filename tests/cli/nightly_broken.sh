#!/usr/bin/env bash
# Usage: nightly_broken.sh STEERED_BACKEND CLOCK SIMULATED_BACKEND
# A night that breaks off loses no fault, and leaves no green report.
# shellcheck source=tests/cli/steered.sh
source "$(dirname "${BASH_SOURCE[0]}")/steered.sh"
simulated=$3

headline() { has "$history-report/latest/index.html" "<h1>.*$1"; }

# cut_check SIGNAL [NAME=VALUE...]: a night that gets the signal in the second case of its check. Sets `code`.
cut_check() {
    rm -f mark
    replace=yes nightly STEER=hold "STEER_MARK=$PWD/mark" "${@:2}" "$cases" >output 2>&1 &
    await test -s mark
    kill "-$1" $!
    [ "$1" != KILL ] || kill -KILL "$(<mark)"
    code=0
    wait $! || code=$?
    await flock --nonblock "$history"/.night-*/lock true
}

without_a_fault() {
    ends 0 '^nightly PASSED' nightly "$cases"
    cut_check TERM
    ((code == 3)) || fail "an interrupted night gave $code"
    headline 'Out of date'
    exits 3 trend "$history"
    ends 0 '^nightly PASSED' nightly "$cases"
    headline 'GPU not tested'
    holds 0 'night-*'
}

# The fault was never run again, so one pass does not show that it is fixed. Broken nights are no quiet ones.
timed_out() {
    cut_check TERM STEER_WRONG=3
    ((code == 1)) || fail "a night that found a fault gave $code"
    headline Failed
    ends 1 'the history has 1 flaky' nightly "$cases"
    holds 2 '2*'
    local runs=("$history"/2*) copy
    for copy in {1..7}; do
        cp -r "${runs[0]}" "$history/later-$copy"
        sed -i "s/^started,.*/started,2999-01-0${copy}T00:00:00Z/" "$history/later-$copy/run.csv"
        sed -i 's/len=3/len=9/' "$history/later-$copy/check.csv"
    done
    exits 1 trend "$history"
    has output '^verdicts FAILED: 1 failing, 1 flaky$'
}

# A power cut leaves half a row, and zeros.
node_lost() {
    cut_check KILL STEER_WRONG=3
    { printf 'knn,steered,auto,strict,default,fail,,,"half\na row' && head -c 100 /dev/zero; } |
        tee -a "$history"/.night-*/run/check.csv >/dev/null
    ends 1 'the history has 1 flaky: ' nightly "$cases"
}

# Each shard has a card of its own, and the merged run of the next night answers for both.
on_a_fleet() {
    mkdir bin
    cat >bin/sbatch <<'END'
#!/bin/bash
while [[ $1 == -* ]]; do shift; done
echo 1
for task in 0 1; do SLURM_ARRAY_TASK_ID=$task bash "$@"; done
exit 0
END
    cat >node <<END
#!/bin/sh
[ -n "\$SLURM_ARRAY_TASK_ID" ] || exec "$CVPARITY" "\$@"
[ "\$1" != "\$DIES_IN" ] || exit 9
exec "$CVPARITY" "\$@" --device "\$SLURM_ARRAY_TASK_ID"
END
    chmod +x bin/sbatch node
    local night=("PATH=$PWD/bin:/usr/bin:/bin" SIMULATED_DEVICES=2 --shards 2 --program node transpose/cols=2/rows=1..4)
    steered=$simulated
    ends 1 '^nightly FAILED: the fleet broke off' \
        nightly SIMULATED_FLAW=wrong SIMULATED_FLAWED=1 DIES_IN=bench "${night[@]}"
    headline Failed
    ends 0 '^nightly PASSED' nightly "${night[@]}"
    has output '^2 cases fixed in '
}

for scenario in without_a_fault timed_out node_lost on_a_fleet; do
    history=$PWD/$scenario$awkward
    "$scenario"
done
