#!/usr/bin/env bash
# compare, on hand-made runs and on real ones.
# shellcheck source=tests/cli/made_runs.sh
source "$(dirname "$0")/made_runs.sh"
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# Each verdict of a time, from the needed columns alone.
medians a/n=1=1000 a/n=2=1000 a/n=3=1000 b=1000 c=1000 | made_run old 30 driver,580 device,A
medians a/n=1=1300 a/n=2=700 a/n=3=1030 b=1120 d=1000 | made_run new 31 driver,590 device,A
exits 1 compare old new
has output 'driver changed: 580 -> 590'
has output '^1 slower, 1 missing, 1 unclear, 1 faster, 1 new, 1 same$'
[ ! -e runs ] || fail "compare wrote files without --out"
"$CVPARITY" compare old new --csv 2>/dev/null | cut -d, -f1-4 >table || true
printf '%s\n' case,backend,verdict,ratio a/n=1,gpu,slower,1.3 c,gpu,missing, b,gpu,unclear,1.12 a/n=2,gpu,faster,0.7 \
    d,gpu,new, a/n=3,gpu,same,1.03 | diff - table || fail "--csv printed something else"
exits 0 compare old old
exits 1 compare old new --noise 1 --csv b
has output '^b,gpu,slower,1.12,,1.07.*,1.17'

# Filters, and the second look.
exits 1 compare old new --out verdicts
[ "$(cat verdicts/slower.txt)" = a/n=1 ] || fail "slower.txt is wrong"
has verdicts/compare.csv '^a/n=1,gpu,slower,1.3,.*,1000,1300,0.03,$'
medians a/n=1=1010 | made_run again 31 device,B
exits 0 compare old again --cases verdicts/slower.txt
has output 'DIFFERENT GPU MODELS, A and B'
exits 0 compare old new 'a/*[23]' b
exits 1 compare old new a
lacks output missing
exits 2 compare old new z
has output "'z' selects no case"

# Variants pair up by name, unless there is one on either side. A run's own interval counts where it is wider.
printf '%s\n' case,backend,variant,median_ns,low_ns,high_ns a,gpu,auto,100,, b,gpu,x,100,, b,gpu,y,200,, \
    c,gpu,auto,100,, d,gpu,auto,100,, e,gpu,auto,100,, | made_run old 30
printf '%s\n' case,backend,variant,median_ns,low_ns,high_ns a,gpu,worse,200,, b,gpu,y,200,, b,gpu,x,100,, \
    c,gpu,auto,140,95,200 d,gpu,auto,140,139,900 e,gpu,auto,140,, | made_run new 31
printf '%s\n' case,backend,ns e,gpu,95 a,gpu,200 e,gpu,140 e,gpu,200 >new/samples.csv
exits 1 compare old new --csv
for row in a,gpu,slower,2,worse b,gpu,same,1,x b,gpu,same,1,y c,gpu,unclear d,gpu,slower e,gpu,unclear; do
    has output "^$row"
done

# What is broken.
medians timed=100 lost=100 | made_run old 30
printf '%s\n' case,backend,verdict,median_ns timed,gpu,pass,100 lost,gpu,crash, | made_run new 31
{
    echo case,backend,variant,mode,verdict
    printf '%s,gpu,auto,default,pass\n' timed fine dropped waived odd gone grown narrow
    printf '%s,gpu,auto,default,fail\n' always mended
} >old/check.csv
{
    echo case,backend,variant,mode,verdict
    printf '%s,gpu,auto,default,pass\n' timed fine grown narrow mended
    printf '%s\n' timed,gpu,auto,graph,timeout dropped,gpu,auto,default,unsupported waived,gpu,auto,default,waived \
        odd,gpu,auto,default,melted grown,gpu,x,default,fail narrow,gpu,x,default,unsupported always,gpu,auto,default,fail
} >new/check.csv
exits 1 compare old new --csv
for id in timed lost dropped waived odd grown; do has output "^$id,gpu,broken"; done
has output '^gone,gpu,missing'
has output '^always,gpu,failing'
has output '^mended,gpu,fixed'
lacks output '^(fine|narrow),'
exits 1 compare new new always
exits 1 compare old new
has output 'timeout in auto, mode graph'
has output "unknown verdict 'melted'"

# The history gives each case its spread, from earlier runs of the same device alone.
for day in $(seq 12); do
    medians quiet=$((100000 + day % 3 * 100)) noisy=$((100000 + day % 2 * 25000)) >times.csv
    made_run "history/$day" "$day" device,A <times.csv
    medians quiet=$((100000 + day % 2 * 50000)) >times.csv
    made_run "history/other-$day" "$day" device,B <times.csv
    made_run "history/later-$day" $((40 + day)) device,A <times.csv
done
medians quiet=100000 noisy=100000 | made_run old 30 device,A
medians quiet=108000 noisy=125000 | made_run new 31 device,A
rm old/check.csv new/check.csv new/samples.csv
exits 1 compare old new --csv
has output '^quiet,gpu,same'
has output '^noisy,gpu,slower'
exits 1 compare old new --csv --history history
has output '^quiet,gpu,slower'
has output '^noisy,gpu,unclear'

# Shifts too small to show in one case: of the suite, of a family, and of a routine. Their cases count as slower.
# shifted FOLDER DAY PATTERN: the routines that match are a tenth slower.
shifted() {
    local routine n cases=()
    for routine in sum:8 min_max:2 integral:2 knn:2 match:2 radius:2 distances:2 flip:20 remap:20; do
        for n in $(seq "${routine#*:}"); do
            [[ ${routine%:*} =~ ^($3)$ ]] && cases+=("${routine%:*}/n=$n=1100") || cases+=("${routine%:*}/n=$n=1000")
        done
    done
    medians "${cases[@]}" | made_run "$1" "$2"
}
shifted level 1 none
for shift in '.*:the suite:60' 'knn|match|radius|distances:family match:8' 'flip:routine flip:20'; do
    IFS=: read -r pattern name count <<<"$shift"
    shifted moved 2 "$pattern"
    exits 1 compare level moved
    has output "^  $name is 10% slower, over $count cases"
    has output "^$count slower"
done
exits 0 compare moved level
has output 'routine flip is 9% faster'

# What cannot pass for a good result.
medians quiet=100000 noisy=100000 | made_run unfinished 31 finished,no
exits 3 compare old unfinished
has output "'unfinished' is unfinished"
medians quiet=100000 noisy=100000 | made_run history/cut 31 finished,yes bench.rows,3
exits 3 compare old history/cut --history history
has output "'history/cut' is unfinished"
has output "'cut' is left out of the history: its bench.csv has lost rows"
printf 'case,backend,median_ns\nquiet,gpu,100000\nnoisy,gpu,10' | made_run torn 31 finished,no
exits 1 compare old torn --csv
has output '^noisy,gpu,missing'
printf 'case,backend,median_ns\nquiet,gpu,100000\nnoisy,gpu,100000' | made_run unended 31
exits 0 compare old unended

# The summary for a pull request weighs samples as compare does.
medians quiet=150000 noisy=100000 | made_run scattered 31
{ echo case,backend,ns && printf 'quiet,gpu,%s\n' 60000 90000 150000 250000 400000; } >scattered/samples.csv
exits 0 compare old scattered
exits 0 export scattered --format markdown --baseline old
has output 'cvparity PASSED'

medians | made_run empty 31
exits 3 compare empty empty
exits 1 compare old empty

# refused PATTERN: of the run `bad`.
refused() {
    exits 2 compare old bad
    has output "$1"
}
refused "cannot read 'bad'"
mkdir bad
refused "'bad' is not a run"
medians a=1 b=fast | made_run bad 1
refused "'bad/bench.csv', line 3: median_ns is 'fast'"
medians a=0 | made_run bad 1
refused "line 2: a pass needs a median_ns above 0"
echo case,median_ns | made_run bad 1
refused "no column 'backend'"
medians a=1 | made_run bad 1 format,2
refused 'has format 2, .*use a newer one'
medians a=1 | made_run bad 1 started,01/02/2026
refused "started is '01/02/2026'"
exits 2 compare old

# The program's own files.
id=sum/type=u8/rows=16/cols=16
for folder in first second; do
    exits 0 check "$id" --backend ref --out "$folder"
    exits 0 bench "$id" --backend ref --seconds 0.001 --out "$folder"
done
sed -i 's/,pass,/,fail,/' second/check.csv
exits 1 compare first second --csv
has output '^sum/[^,]*,ref,broken,[0-9]'
exits 0 compare first first
