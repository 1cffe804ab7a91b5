#!/usr/bin/env bash
# The matchers' costs, on a fixed sweep of an H100. The built-in ones come from another.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

gzip -dc "$1" | grep -E '^(case,|knn/|radius/|distances/)' >all.csv
mkdir part narrow
awk -F, 'NR == 1 || ($1 != last ? ++cases : cases) % 5 < 3; { last = $1 }' all.csv >part/sweep.csv
head -n 500 all.csv >narrow/sweep.csv
awk -F, 'NR == FNR { seen[$1]; next } $3 == "auto" && !($1 in seen) { print $1 }' part/sweep.csv all.csv >unseen.txt

# near_best MEAN MISSES OPTION...: the dispatch's time over the best variant's, on the cases that `part` lacks. A miss
# is over 1.25, and none may be over 1.6.
near_best() {
    exits 0 list --explain --cases unseen.txt "${@:3}"
    awk -F', *|: ' -v mean="$1" -v misses="$2" '
        NR == FNR && $4 == "pass" && $3 != "auto" { ns[$1, $3] = $5; if (!best[$1] || $5 < best[$1]) best[$1] = $5 }
        NR > FNR && FNR > 1 { ratio = ns[$1, $2] / best[$1]; sum += log(ratio); count++; missed += ratio > 1.25; wild += ratio > 1.6 || ratio < 1 }
        END { exit count < 900 || exp(sum / count) > mean || missed > misses || wild }' all.csv output || fail "the choices are poor"
}
near_best 1.015 2 --arch 90

exits 2 tune part --no-confirm --built-in
has output 'does not name its card; give --arch'
printf 'key,value\nsweep.architecture,90\nsweep.multiprocessors,132\n' | tee narrow/run.csv >part/run.csv
exits 2 tune part --no-confirm --arch 80
has output 'is of sm_90, not sm_80'
exits 0 tune part --no-confirm --built-in
has output 'fitted, on held-out cases'
has part/table.csv ',call_start,[0-9]+,0'
near_best 1.02 10 --arch 90 --table part/table.csv

exits 0 tune narrow --no-confirm
has output 'costs are not fitted: the sweep has under half'
lacks narrow/table.csv operation
exits 2 tune narrow --no-confirm --built-in
