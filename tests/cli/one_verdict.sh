# shellcheck shell=bash
# Usage: one_verdict.sh PACED [SCENARIO]
# No run passes that did not earn it, whichever command is asked.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/cli/common.sh
. "$here/common.sh"
# shellcheck source=tests/cli/readers.sh
. "$here/readers.sh"
paced=$1
knn=knn/type=f32/norm=l2/len=8/nq=5/nt=9/k=2
sum=sum/type=u8/rows=3/cols=5
good=(--backend "$UNRULY" --variant auto)
wrong=(--backend "$UNRULY" --variant wrong)

# As release 1.0 would have written it.
drop_new_keys() { sed -i -E '/^tables,|^[a-z]+\.(digest\.|must_pass|memory|routines)/d' "$1/run.csv"; }

# The plug-in has no sum.
declined_run() {
    printf '%s\n' "$knn" "$sum" >list.txt
    PACED_MENDED=1 exits 1 check --must-pass list.txt --backend "$paced" --junit junit.xml --out r
}

scenario_not_conformant() {
    declined_run
    all_say not-conformant r
    has junit.xml 'failures="1"'
    has junit.xml '<failure message="1 must-pass case did not run \(sum/'
    drop_new_keys r
    all_say not-conformant r
}

scenario_merge_keeps_not_conformant() {
    declined_run
    exits 0 bench "$knn" --backend "$paced" --seconds 0.001 --out timed
    exits 1 merge r timed --out m
    has m/verdict.txt '^NOT CONFORMANT$'
    all_say not-conformant m
}

scenario_failed_soak() {
    echo "$knn" >list.txt
    exits 0 check --must-pass list.txt --backend ref --out r
    exits 1 soak "$knn" "${wrong[@]}" --minutes 0.001 --out r
    all_say failed r
    has r/verdict.txt '^NOT CONFORMANT$'
    # A command's exit code is for its own part.
    exits 0 bench "$knn" --backend ref --seconds 0.001 --out r
    has output 'the folder is FAILED'
}

scenario_failed_sweep() {
    exits 0 check "$knn" "${good[@]}" --out r
    exits 1 sweep "$knn" "${wrong[@]}" --out r
    all_say failed r
}

scenario_failed_audit() {
    exits 0 check "$knn" --backend "$paced" --variant auto --out r
    exits 1 audit nq=2 nt=4 --shapes 1 --backend "$paced" --out r
    all_say failed r
}

scenario_failed_peer() {
    PACED_HANGS=1 exits 1 bench "${knn/len=8/len=11}" --backend ref --against "$paced" --timeout 1 \
        --seconds 0.001 --out r
    all_say failed r
}

# The rise shows in whatever order a spreadsheet leaves the readings.
scenario_ecc_errors() {
    exits 0 check "$knn" "${good[@]}" --out r
    exits 0 soak "$knn" "${good[@]}" --minutes 0.001 --out r
    drop_new_keys r
    printf '%s\n' seconds,ecc_uncorrected 2,5 1,4 0,4 >r/telemetry.csv
    all_say failed r
    gzip r/telemetry.csv
    all_say failed r
}

scenario_deleted_table() {
    local table
    exits 0 bench "$knn" "${good[@]}" --seconds 0.001 --out check
    cp -r check soak
    exits 1 check "$knn" "${wrong[@]}" --shrink 0 --out check
    exits 1 soak "$knn" "${wrong[@]}" --minutes 0.001 --out soak
    for table in check soak; do
        rm "$table/$table.csv"
        all_say incomplete "$table"
        has output "$table.csv' is missing"
        drop_new_keys "$table"
        all_say incomplete "$table"
    done
}

scenario_cut_page() {
    declined_run
    truncate -s 40 r/verdict.txt
    all_say not-conformant r
}

# Without digests, only the page shows that a verdict was changed.
scenario_page_contradicts() {
    exits 1 check "$knn" "${wrong[@]}" --shrink 0 --out r
    drop_new_keys r
    sed -i 's/,fail,/,pass,/' r/check.csv
    all_say incomplete r
}

# A later command writes run.csv afresh, but does not vouch for what was done to the others.
scenario_damage_stays() {
    declined_run
    sed -i '/^check.must_pass/d' r/run.csv
    exits 0 bench "$knn" --backend ref --seconds 0.001 --out r
    all_say incomplete r
    exits 2 merge r --out m
}

scenario_no_device() {
    echo "$knn" >list.txt
    exits 0 check --must-pass list.txt --backend ref --junit junit.xml --out r
    exits 0 bench "$knn" --backend ref --seconds 0.001 --out r
    exits 0 report r
    CUDA_VISIBLE_DEVICES='' exits 77 check --must-pass list.txt --junit junit.xml --out r
    lacks r/verdict.txt '^(CONFORMANT|PASSED)'
    [[ ! -e junit.xml && ! -e r/report ]] || fail "an earlier pass is still on show"
    all_say incomplete r
    all_say passed r/earlier/check-1
    exits 0 check --must-pass list.txt --backend ref --out r
    all_say passed r
}

# The check had never run in this folder, but the run was to have it.
scenario_no_device_for_a_further_command() {
    exits 0 bench "$knn" --backend ref --seconds 0.001 --out r
    exits 0 report r
    cp -r r of-another-build
    CUDA_VISIBLE_DEVICES='' exits 77 check "$knn" --out r
    has r/verdict.txt '^INCOMPLETE'
    [[ ! -e r/report ]] || fail "an earlier pass is still on show"
    all_say incomplete r
    exits 0 check "$knn" --backend ref --out r
    all_say passed r

    sed -i 's/^commit,.*/commit,other/' of-another-build/run.csv
    cp -r of-another-build before
    CUDA_VISIBLE_DEVICES='' exits 77 check "$knn" --out of-another-build
    diff -r before of-another-build
}

scenario_report_is_not_outlived() {
    exits 0 check "$knn" "${good[@]}" --out r
    exits 0 report r
    cp -r r before
    exits 2 soak "$knn" --backend absent.so --minutes 0.001 --out r
    diff -r before r
    exits 1 soak "$knn" "${wrong[@]}" --minutes 0.001 --out r
    has output 'set aside in r/earlier/soak-1$'
    [[ ! -e r/report ]] || fail "an earlier pass is still on show"
    diff -r before/report r/earlier/soak-1/report
}

scenario_only_the_peer_ran() {
    exits 3 bench "$sum" --backend "$UNRULY" --against ref --seconds 0.001 --out r
    has output 'nothing was checked \(unruly passed no case in bench\)'
    all_say incomplete r
    exits 3 bench "$knn" "$sum" --backend "$UNRULY" --against ref --seconds 0.001
}

scenario_named_routine_did_not_run() {
    local shard
    exits 3 check "$knn" "$sum" "${good[@]}" --out r
    has output 'ran no case \(sum in check\)'
    all_say incomplete r
    exits 3 check "$knn" "$sum" --backend "$UNRULY" --variant 'good*'
    exits 3 sweep "$knn" "$sum" "${good[@]}"
    exits 3 soak "$knn" sum "${good[@]}" --minutes 0.001
    # Only the whole run can tell.
    for shard in 0 1; do
        exits 0 check "${knn/len=8/len=1..6}" "$sum" "${good[@]}" --shard "$shard/2" --out "s$shard"
    done
    exits 3 merge s0 s1 --out m
    # A glob asks for no routine in particular.
    exits 0 check "$knn" 'su[m]/*' "${good[@]}"
}

scenario_tune_knows_of_the_check() {
    local series=knn/len=8..32:8/nq=2/nt=4
    PACED_MENDED=1 exits 0 sweep "$series" --backend "$paced" --variant '[apw][ulr]*' --out r
    awk -F, -v OFS=, 'NR > 1 { $5 = $6 = $7 = $3 == "wrong" ? 100 : $3 == "plain-1" ? 200 : 900 } 1' r/sweep.csv >timed
    mv timed r/sweep.csv
    exits 0 tune r --no-confirm
    has r/table.csv ',wrong$'
    exits 1 check "$knn" --backend "$paced" --shrink 0 --out r
    exits 0 tune r --no-confirm
    lacks r/table.csv wrong
    has r/table.csv ',plain-1$'
    has output 'wrong failed, and cannot win'
    PATH=/nowhere exits 3 sweep --draw r
    lacks output '^ +[0-9]+  wrong'
    rm r/check.csv
    exits 2 tune r --no-confirm
    has output 'is missing, so the variants that failed there are not known'
}

scenario_scope() {
    local scope='1 of [0-9]+ routines, 5 cases, portable, no GPU'
    PACED_MENDED=1 exits 0 check "${knn/len=8/len=1..5}" --backend "$paced" --profile portable --out r
    has output "^PASSED: $scope\$"
    has output '^30 passed'
    has r/verdict.txt "^PASSED: $scope\\."
    exits 0 export r --format markdown
    has output "^### cvparity PASSED: $scope\$"
    exits 0 export r --format junit
    has output "name=\"scope\" value=\"$scope\""
    exits 0 report r
    has output "$scope"
    has r/report/index.html "<h1>.*$scope.*</h1>"
    exits 0 check "$knn" --backend ref --bare --out bare
    has output '^PASSED: .*, without guard bands'
}

# The run's own list 1 had two cases. Where the real one is installed, it does not conform.
scenario_shipped_list_is_recomputed() {
    mkdir -p thin/must-pass
    "$CVPARITY" list "$knn" "$sum" >thin/must-pass/1.txt
    CVPARITY_DATASETS=thin exits 0 check --must-pass 1 --backend ref --out r
    all_say not-conformant r
    CVPARITY_DATASETS=thin exits 0 verify r
    has output '^CONFORMANT$'
    CVPARITY_DATASETS=nowhere exits 3 verify r
    has output 'list cannot be read'
}

scenario_verify() {
    echo "$knn" >short.txt
    printf '%s\n' "$knn" "$sum" >long.txt
    exits 0 check --must-pass short.txt --backend ref --out r
    exits 0 verify r --must-pass short.txt
    cmp output r/verdict.txt
    exits 1 verify r --must-pass long.txt
    has output '2 cases; 1 passed'
    exits 0 check "$knn" --backend ref --out plain
    exits 1 verify plain --must-pass short.txt
    has output 'not made with --must-pass'
    exits 2 verify
    exits 2 verify nowhere
    exits 2 verify r --must-pass absent.txt
}

scenario_released_runs() {
    exits 1 verify "$here/../compat/1.0/run"
    has output '^Cannot be checked in sweep.*whether values were changed'
    cp -r "$here/../compat/1.0/history/1" night
    exits 0 verify night
    has output '^Cannot be checked in bench'
    sed -i '2s/rows=[0-9]*/rows=1/' night/bench.csv
    exits 3 verify night
    has output 'has other cases than its run chose'
}

scenario_released_audit() {
    exits 1 audit nq=2 nt=4 --shapes 1 --backend "$paced" --out r
    drop_new_keys r
    rm r/verdict.txt
    all_say incomplete r
    has output '^INCOMPLETE: the run has only an audit, and does not record how that ended'
}

scenario_compare_sees_a_first_fault() {
    PACED_HANGS=1 exits 0 check "$knn" --backend "$paced" --variant auto --out old
    PACED_HANGS=1 exits 1 check "${knn/len=8/len=8,11}" --backend "$paced" --variant auto --timeout 1 --shrink 0 --out new
    exits 1 compare old new
    has output '^broken .*/len=11/'
    exits 1 compare new new
    has output "'new' is FAILED"
}

scenario_compare_misses_no_fresh_case() {
    local flips=('flip/*/rows=7/*' --backend ref)
    exits 0 check "${flips[@]}" --minutes 0.005 --out old
    exits 0 check "${flips[@]}" --minutes 0.005 --out new
    exits 0 check "${flips[@]}" --out plain
    exits 0 check "${flips[@]}" --shard 0/2 --out shard
    exits 0 check 'flip/type=u8/*/rows=7/*' --backend ref --minutes 0.001 --out fewer
    exits 0 compare old new
    exits 0 compare old plain
    exits 1 compare old shard
    exits 1 compare old fewer
    exits 0 merge old --out merged
    exits 0 compare merged new
}

scenario_compare_sees_damage() {
    exits 0 check "$knn" "${good[@]}" --out old
    exits 1 check "$knn" "${wrong[@]}" --shrink 0 --out new
    sed -i 's/,fail,/,pass,/' new/check.csv
    exits 3 compare old new
    has output 'has other values than its run wrote'
}

play "${2:-}"
