#!/usr/bin/env bash
# Failing cases are run again, and every reader says how they did. A backend that takes no case says why.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"
moody=(--backend "$1" --shrink 0)
knn=knn/type=u8/norm=l1/nq=2/nt=4

# Length 1 is always wrong, 2 in every other process, 3 in one alone, and 4 never.
MOODS=sfr exits 1 check "$knn/len=1..4" "${moody[@]}" --junit junit.xml --out h/1
has output '^Faults run again alone: 1 steady, 1 flaky, 1 rare$'
has h/1/check.csv '/len=1/.*,fail,'
has h/1/check.csv '^line",steady,4,4$'
has h/1/check.csv '^line",flaky,4,2$'
has h/1/check.csv '^line",rare,4,0$'
has h/1/check.csv '/len=4/.*,pass,.*,,,$'
has h/1/verdict.txt '/len=2/.*, flaky$'
has junit.xml 'flaky: alone, it failed in 2 of 4 runs'
exits 1 verify h/1
lacks output 'not as it was written'
exits 0 export h/1 --format markdown
has output 'len=3.*\| fail, rare \|'
exits 0 report h/1
has h/1/report/index.html 'flaky: alone, it failed in 2 of 4 runs'

# One lucky night does not fix a flaky case.
exits 1 trend h --out told
has output '^1 case failing since 1 '
has output '^2 cases flaky since 1 '
has told/troubles.csv ',flaky$'
exits 0 check "$knn/len=1..4" "${moody[@]}" --out h/2
exits 1 trend h
has output '^1 case fixed in 2 '
has output '^2 cases flaky since 1 '

# The same fault on two nights, of which the second finds it flaky.
for night in 1:s 2:f; do
    rm -rf mood-*
    MOODS=${night#*:} exits 1 check "$knn/len=1" "${moody[@]}" --out "same/${night%:*}"
done
exits 0 check "$knn/len=1" "${moody[@]}" --out same/3
exits 1 trend same
has output '^1 case flaky since 1 '

rm -rf mood-*
for shard in 0 1; do
    MOODS=sfrs exits 1 check "$knn/len=1..4" "${moody[@]}" --repeats 2 --shard $shard/2 --out shard$shard
done
exits 1 merge shard0 shard1 --out merged
has merged/check.csv ',flaky,2,1$'
MOODS=s exits 1 check "$knn/len=1" "${moody[@]}" --repeats 0 --out never
lacks never/check.csv 'steady,'

reason='^moody declined every case of knn: not in the \?\[31m mood$'
for command in check bench 'soak --minutes 0.001'; do
    # shellcheck disable=SC2086
    MOODS=d exits 3 $command "$knn/len=1" --backend "$1"
    has output "$reason"
done
MOODS=d exits 3 check "$knn/len=1" sum/rows=2/cols=2 --backend "$1"
has output "$reason"
has output '^moody declined every case of sum: moody has no sum$'
MOODS=d exits 0 check "$knn/len=1,2" --backend "$1"
lacks output 'declined every'
