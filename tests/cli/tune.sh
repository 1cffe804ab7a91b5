#!/usr/bin/env bash
# tune and audit on a host plug-in. Times that decide anything are written by hand.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"
plugin=$1

# either ARGUMENT...: the verdict hangs on real times, so 0 and 1 are both right.
either() {
    "$CVPARITY" "$@" >output 2>&1 || [ $? = 1 ] || fail "cvparity $* could not be completed"
}

exits 1 sweep knn/len=8..96:8/nq=2/nt=4 --backend "$plugin" --seconds 0.001 --out swept
mkdir made
awk -F, -v OFS=, 'NR > 1 && $4 == "pass" {
    split($1, parts, "len=")
    $5 = $6 = $7 = $3 == "plain-1" ? 150 : $3 == "plain-2" ? (parts[2] + 0 <= 32 ? 100 : 300) : $3 == "legacy" ? 1 : 900
} 1' swept/sweep.csv >made/sweep.csv

exits 0 tune made --no-confirm
has output 'plain-2 where len is up to 32$'
has output 'the crossovers, in outline'
has output 'wrong failed, and cannot win'
has output 'held-out'
has output 'only in the swept range: .*len is 8 to 96'
lacks output unfinished
has output '2 rules, not confirmed'
has made/table.csv '^knn,f32,l2,8\.\.32,2,4,2,plain-2'
has made/table.csv '^knn,f32,l2,33\.\.96,2,4,2,plain-1'

exits 0 tune made --backend "$plugin" --out confirmed
has output 'measured afresh'
has confirmed/table.csv '^routine,'
exits 2 tune made
has output 'give its path with --backend'
exits 2 tune made --backend "$UNRULY"
has output "the sweep is of 'paced'"
exits 2 tune
has output 'one folder'

printf 'key,value\nsweep.finished,no\n' >made/run.csv
exits 0 tune made --no-confirm
has output 'sweep is unfinished'
mkdir partial
grep -v ',auto,' made/sweep.csv >partial/sweep.csv
exits 2 tune partial --no-confirm
has output 'no time of auto'

# The plug-in has a wrong variant, which is a fault whatever the times are.
exits 1 audit nq=2 nt=4 --shapes 3 --backend "$plugin" --table made/table.csv --out audited
has output '^fail: knn/.*\(wrong\)'
has output 'on 3 unseen shapes'
[ "$(grep -c '^knn/.*/nq=2/nt=4/' audited/audit.csv)" = 3 ] || fail "audit.csv lacks a shape"
lacks audited/audit.csv 'wrong|legacy'
exits 2 audit type=f32 norm=hamming --backend "$plugin"
has output 'leave 0 unseen shapes'

either audit --steps knn/nq=2/nt=4/len=8..11 --backend "$plugin" --table made/table.csv --out stepped
has output 'largest of 3 steps along len'
has stepped/steps.csv 'len=11,[0-9]+,len=10,'
exits 3 audit --steps knn/nq=2/nt=4 --backend "$plugin"
has output 'two positions'
exits 2 audit --steps

# An unmeasured case is no pass. The code is 3, or 1 if real times make the step too large.
PACED_DECLINES=1 "$CVPARITY" audit --steps knn/nq=2/nt=4/len=9..11 --backend "$plugin" >output 2>&1 && fail "exit 0"
has output 'cvparity: 1 of 3 cases gave no times to compare: paced declined them'
PACED_DECLINES=1 exits 3 audit --steps knn/nq=2/nt=4/len=10,11 --backend "$plugin"
has output 'cvparity: 1 of 2 cases gave no times to compare: paced declined them'
exits 3 audit --steps distances/type=u8/norm=l1/len=1,2/nq=9000000/nt=9000000 --backend ref
has output 'cvparity: some cases were skipped'
exits 3 audit nq=2 nt=4 --shapes 2 --backend ref
has output 'cvparity: nothing was compared: that takes a backend with named variants'
exits 2 audit --steps sum/rows=2/cols=3,4 --backend "$plugin" --out lacking
has output 'paced has no sum, which'
[ ! -e lacking ] || fail "a refused audit made its folder"

# The rows are on disk while a later case still runs.
PACED_HANGS=1 "$CVPARITY" audit --steps knn/nq=2/nt=4/len=11,10,9 --backend "$plugin" --timeout 30 --out cut >output 2>&1 &
for _ in {1..200}; do
    if grep -qs len=10, cut/steps.csv; then break; fi
    sleep 0.1
done
kill $!
wait $! || true
has cut/steps.csv 'len=10,[0-9]+,len=9,'
