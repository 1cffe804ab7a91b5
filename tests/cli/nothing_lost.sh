# shellcheck shell=bash
# Usage: nothing_lost.sh PACED [SCENARIO]
# No command destroys earlier results, its input or a user's file.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/cli/common.sh
. "$here/common.sh"
# shellcheck source=tests/cli/readers.sh
. "$here/readers.sh"
paced=$1
knn=knn/type=f32/norm=l2/len=8/nq=5/nt=9/k=2
series=knn/nq=2/nt=3/len=4..8

# A limit on the size of files, in KiB, stands in for a full disk.
cramped() (
    trap '' XFSZ
    ulimit -f "$1"
    exits "${@:2}"
)

# spares FILE ARGUMENT...: the command refuses the folder `out` with a user's FILE in it, and leaves it as it was.
spares() {
    rm -rf out before && mkdir out
    printf 'key,value\nmine,1\n' >"out/$1"
    cp -r out before
    exits 2 "${@:2}" --out out
    has output "out/$1"
    diff -r before out
}

scenario_sweep_repeated() {
    local sweep=(sweep "$series" --backend "$paced" --variant asleep --out r)
    exits 0 "${sweep[@]}"
    cp -r r before
    exits 3 "${sweep[@]}" --stop-after 0.001
    diff -r before r/earlier/sweep-1
    has output 'earlier results are set aside in r/earlier/sweep-1$'
    exits 0 "${sweep[@]}"
    has output '^Resuming'
    [[ ! -e r/earlier/sweep-2 ]] || fail "an unfinished sweep was set aside"
}

# The second part would not meet the fault again.
scenario_sweep_resumed() {
    local sweep=(sweep "$series" --backend "$paced" --variant '[aw][sr]*' --out r)
    exits 1 "${sweep[@]}" --stop-after 0.001
    grep ,fail, r/sweep.csv >faults
    PACED_MENDED=1 exits 1 "${sweep[@]}"
    grep ,fail, r/sweep.csv | cmp faults -
}

scenario_one_case_rechecked() {
    exits 1 check "$series" --backend "$UNRULY" --variant wrong --out r
    cp -r r before
    exits 0 check "$knn" --backend "$UNRULY" --variant auto --out r
    diff -r before r/earlier/check-1
    exits 0 check "$knn" --backend ref --out r
    all_say failed r/earlier/check-1
    all_say passed r/earlier/check-2
}

# Each command sets aside its own part, packed or not, and leaves the others' alone.
scenario_each_command_repeated() {
    local round name
    for round in 1 2; do
        exits 0 bench "$knn" --backend ref --seconds 0.001 --out r
        exits 0 soak "$knn" --backend ref --minutes 0.001 --out r
        exits 3 audit nq=2 nt=4 --shapes 1 --backend ref --out r
        ((round == 2)) || { gzip r/samples.csv && cp -r r before; }
    done
    for name in bench-1/{bench.csv,samples.csv.gz} soak-1/{soak,telemetry}.csv audit-1/audit.csv; do
        cmp "before/${name#*/}" "r/earlier/$name"
    done
    all_say passed r/earlier/bench-1
    all_say passed r/earlier/soak-1
}

# These calls turn out wrong only once the worker has started.
scenario_wrong_call_changes_nothing() {
    exits 1 check "$knn" --backend "$UNRULY" --variant wrong --out r
    exits 0 bench "$knn" --backend ref --seconds 0.001 --out r
    exits 0 report r
    cp -r r before
    exits 2 check "$knn" --backend absent.so --out r
    exits 2 check "$knn" --backend "$UNRULY" --variant absent --out r
    exits 2 check "$knn" --backend ref --modes default,graph --out r
    OMP_NUM_THREADS=3 exits 2 check "$knn" --backend ref --out r
    lacks output 'set aside'
    diff -r before r
    cramped 0 3 check "$knn" --backend ref --out r
    diff -r before r
}

scenario_users_files() {
    local file
    spares samples.csv bench "$knn" --backend ref
    for file in check.csv check.csv.gz run.csv verdict.txt; do spares "$file" check "$knn" --backend ref; done
    spares sweep.csv sweep "$knn" --backend ref
    spares telemetry.csv soak "$knn" --backend ref --minutes 0.001
    spares audit.csv audit --shapes 1 --backend ref
    spares junit.xml check "$knn" --backend ref --junit out/junit.xml
}

# What a command does not write is no concern of it, whatever its name.
scenario_users_files_beside() {
    mkdir -p r/faults/1-knn
    echo mine | tee r/{samples,sweep,telemetry}.csv r/faults/1-knn/fault.txt >kept
    exits 1 check "$knn" --backend "$UNRULY" --variant wrong --out r
    cmp kept r/faults/1-knn/fault.txt
    has r/faults/2-knn/fault.txt '^found in'
    exits 0 check "$knn" --backend ref --out r
    all_say passed r
    cat r/{samples,sweep,telemetry}.csv r/faults/1-knn/fault.txt | uniq | cmp kept -
}

scenario_users_files_and_readers() {
    local pair
    mkdir nights
    exits 0 bench "$knn" --backend ref --seconds 0.001 --out nights/1
    for pair in gbench:gbench.json gha:gha.json prometheus:cvparity.prom junit:junit.xml markdown:summary.md; do
        spares "${pair#*:}" export nights/1 --format "${pair%:*}"
        for _ in 1 2; do exits 0 export nights/1 --format "${pair%:*}" --out exported; done
    done
    spares compare.csv compare nights/1 nights/1
    spares slower.txt compare nights/1 nights/1
    spares trend.csv trend nights
    spares soak.csv merge nights/1
}

scenario_compare_spares_its_input() {
    exits 0 bench "$knn" --backend ref --seconds 0.001 --out r
    for _ in 1 2; do exits 0 compare r r --out verdicts; done
    echo "$knn" >verdicts/slower.txt
    exits 2 compare r r --cases verdicts/slower.txt --out ./verdicts/
    has verdicts/slower.txt "^$knn\$"
    exits 0 compare r r --out verdicts
    has verdicts/earlier/compare-1/slower.txt "^$knn\$"
}

scenario_table_edited_by_hand() {
    PACED_MENDED=1 exits 0 sweep "$series" --backend "$paced" --variant '[ap][ul]*' --out r
    for _ in 1 2; do exits 0 tune r --no-confirm; done
    [[ ! -e r/earlier ]] || fail "the same table was set aside"
    echo '# checked by hand' >>r/table.csv
    cp r/table.csv edited
    exits 0 tune r --no-confirm
    cmp edited r/earlier/tune-1/table.csv
    has output 'set aside in r/earlier/tune-1$'
    spares table.csv tune r --no-confirm
}

scenario_report_on_a_full_disk() {
    exits 0 sweep "$series" --backend ref --out r
    exits 0 report r
    cp -r r/report before
    cramped 4 3 report r
    diff -r before r/report
    has output 'the earlier report stays'
    # Here only the plots are cut short.
    mkdir tools
    printf '%s\n' '#!/bin/sh' 'echo "<svg" >/proc/self/fd/3/sweep-0-1.svg' >tools/gnuplot
    chmod +x tools/gnuplot
    PATH=$PWD/tools:$PATH exits 3 report r
    diff -r before r/report
}

scenario_figures() {
    command -v gnuplot >/dev/null || return 0
    exits 0 sweep "$series" --backend ref --out r
    cp -r r before
    PATH=/nowhere exits 3 sweep --draw r
    diff -r before r
    cramped 4 3 sweep --draw r
    exits 0 sweep --draw r
    diff -r before r
    spares time-by-len.svg sweep --draw r
}

# The link stays, and what it leads to is replaced whole or not at all.
scenario_export_through_a_link() {
    exits 0 check knn/nq=2/nt=3/len=1..30 --backend ref --out r
    exits 0 export r --format junit-all --out real
    cp real/junit.xml before
    mkdir linked && ln -s ../real/junit.xml linked
    cramped 1 3 export r --format junit-all --out linked
    cmp before real/junit.xml
    exits 0 export r --format junit-all --out linked
    [[ -L linked/junit.xml ]] || fail "the link is gone"
    echo 'an earlier line' >log
    "$CVPARITY" check "$knn" --backend ref --junit /dev/stdout >>log
    has log '<testsuite '
    has log '^an earlier line$'
}

scenario_copy_made_of_links() {
    exits 0 check "$knn" --backend ref --out r
    exits 0 bench "$knn" --backend ref --seconds 0.001 --out r
    cp -r r before
    cp -rs "$PWD/r" linked
    exits 2 check "$series" --backend ref --out linked
    cp --remove-destination r/run.csv linked
    exits 2 check "$series" --backend ref --out linked
    diff -r before r
    cp -rl r twin
    exits 0 check "$series" --backend ref --out twin
    diff -r before r
}

scenario_task_requeued() {
    local task=("$here/../../scripts/shard.sbatch" "$here/../../scripts" "$CVPARITY" "$PWD" 1 -- check "$knn")
    SLURM_ARRAY_TASK_ID=0 bash "${task[@]}" --backend "$UNRULY" --variant wrong && fail "the first attempt passed"
    SLURM_ARRAY_TASK_ID=0 bash "${task[@]}" --backend ref
    has 0/earlier/check-1/check.csv ,fail,
}

play "${2:-}"
