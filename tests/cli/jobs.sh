# shellcheck shell=bash source=tests/cli/common.sh
# Several cases at once give the table of one at a time, and no mishap among them is lost or laid at another case.
. "$(dirname "$0")/common.sh"
series=knn/type=u8/norm=l1/nq=2/nt=4/len=1..40
plugin=(--backend "$1" --shrink 0 --repeats 0)

rows() { grep -c -- "$2" "$1/check.csv" || true; }

mixed=("$series" knn/len=4/nq=3/nt=5/drill={threads,late,sequence} sum/rows=700/cols=900 sum/rows=1..30/cols=9)
exits 0 check "${mixed[@]}" --backend ref --jobs 1 --out alone
exits 0 check "${mixed[@]}" --backend ref --jobs 5 --out together
cmp alone/check.csv together/check.csv || fail "the table depends on --jobs"

MISHAP=turns exits 0 check "$series" "${plugin[@]}" --out turns
MISHAP=turns exits 1 check knn/len=1..3/nq=2/nt=4 "${plugin[@]}" --jobs 2 --out turns

for mishap in crash:crash wrong:fail hang:timeout; do
    name=${mishap%:*} verdict=${mishap#*:}
    limit=()
    [ "$name" != hang ] || limit=(--timeout 2)
    MISHAP=$name exits 1 check "$series" "${plugin[@]}" "${limit[@]}" --jobs 4 --out "$name"
    has "$name/check.csv" "len=10/.*,odd,strict,default,$verdict,"
    lacks "$name/check.csv" 'only while other cases'
    [ "$(rows "$name" ,pass,)" = 79 ] || fail "a $name was laid at other steps too"

    ONCE=$name.mark MISHAP=$name exits 1 check "$series" "${plugin[@]}" "${limit[@]}" --jobs 4 --out "$name.once"
    has "$name.once/check.csv" ",$verdict,.*only while other cases were running"
    [ "$(rows "$name.once" ,pass,)" = 79 ] || fail "a single $name did not cost one step"
done

# A variant is given up at the same case whatever the number of jobs, and the others go on.
for jobs in 1 3; do
    MISHAP=lengths exits 1 check "$series" "${plugin[@]}" --jobs "$jobs" --out "spared$jobs"
    [ "$(grep -c 'knn (odd) has had 25 faults' output)" = 1 ] || fail "giving up was not said once"
    lacks output '^skipped:'
done
cmp spared1/check.csv spared3/check.csv || fail "the skips depend on --jobs"
[ "$(rows spared1 ,fail,) $(rows spared1 ',skipped,.*given up') $(rows spared1 ,pass,)" = "25 15 40" ] ||
    fail "the wrong steps were skipped"
MISHAP=lengths exits 1 check "$series" "${plugin[@]}" --most-faults 0 --out all
[ "$(rows all ,fail,)" = 40 ] || fail "--most-faults 0 gave up"
"$CVPARITY" list "$series" >list.txt
MISHAP=lengths exits 1 check --must-pass list.txt "${plugin[@]}" --out listed
[ "$(rows listed ,fail,)" = 40 ] || fail "a must-pass run gave up"
