# shellcheck shell=bash source=tests/cli/common.sh
# Shrinking, waivers, and the verdict on a must-pass list.
. "$(dirname "$0")/common.sh"
large=knn/type=f32/norm=l2/len=40/nq=50/nt=90/k=2
small=knn/type=f32/norm=l2/len=8/nq=5/nt=9/k=2

exits 1 check "$large/layout=roi" --backend "$UNRULY" --variant wrong --out r
has output '^smallest: knn/type=f32/norm=l2/len=1/nq=1/nt=1/k=1$'
has r/verdict.txt '^FAILED'
has r/verdict.txt "^  fail in check: $large/layout=roi \(unruly, wrong\), steady\$"
saved=r/faults/1-knn
has $saved/fault.txt "found in: $large/layout=roi"
has $saved/fault.txt '^steady: alone, it failed in 4 of 4 runs$'
has $saved/fault.txt '^machine: +[^ ]'
cmp -s $saved/got_distance.npy $saved/expected_distance.npy && fail "the saved outputs are alike"
exits 0 run knn query=$saved/input_query.npy train=$saved/input_train.npy k=1 --backend ref --out again
cmp again/distance.npy $saved/expected_distance.npy
touch $saved/mine.txt
exits 0 check "$small" --backend "$UNRULY" --variant auto --out r
[ ! -e r/faults ] || fail "an earlier run's matrices stayed"
[ -e r/earlier/check-1/faults/1-knn/mine.txt ] || fail "the user's file went"

# A fault that never comes back still fails the run.
cat >once.c <<'END'
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
cvp_status cvp_kernel_copy_to(const cvp_call *call, const cvp_copy_to_args *a) {
    if (mkdir("slipped", 0777) != 0)
        memcpy(a->dst.data, a->src.data, (size_t)a->src.cols);
    return cvp_done();
}
END
XDG_CACHE_HOME=$PWD/cache exits 1 check copy_to/type=u8/cn=1/rows=1/cols=1 --backend once.c --out once
has once/faults/1-copy_to/fault.txt '^rare, or needs earlier cases: alone, it failed in 0 of 4 runs$'
steadiness_is() { # CONDITION PATTERN: the kernel is right only under that condition
    sed "s/if (mkdir.*/static int calls; if ($1)/" once.c >varied.c
    rm -rf varied slipped
    XDG_CACHE_HOME=$PWD/cache exits 1 check copy_to/type=u8/cn=1/rows=1/cols=1 --backend varied.c --out varied
    has varied/faults/1-copy_to/fault.txt "$2"
}
steadiness_is 'calls++' '^steady'
steadiness_is 'calls++ || (mkdir("slipped", 0777) != 0 \&\& remove("slipped") == 0)' '^flaky: .* 2 of 4 runs$'

cat >'known, faults.csv' <<END
Case;Backend;Variant;Detail;Reason;Link
knn/len=8/nq=5/nt=9;unruly;wrong;;Known & <open>;https://example.org/1
knn;unruly;auto;;Mended since;
knn/*;unruly;idle;*another symptom*;Not this one;
sum;unruly;;;Not run today;
END
exits 0 check "$small" --backend "$UNRULY" --variant '[aw][ur]*' --waivers 'known, faults.csv' --junit j.xml --out w
has output '^1 passed, 0 failed, 1 waived'
has output "waiver of 'known, faults.csv', line 3 did not fire"
lacks output 'line [245] did not'
has output 'fit no result of this run: 2, .*line 4'
has w/check.csv ',wrong,.*,waived,.*Known & <open> \[fail: '
has w/verdict.txt 'https://example.org/1'
has j.xml '<skipped message="waived: Known &#38;'
exits 1 check "$small" --backend "$UNRULY" --variant idle --waivers 'known, faults.csv' --shrink 0
exits 1 check "$large" --backend "$UNRULY" --variant wrong --waivers 'known, faults.csv' --shrink 0
exits 3 check "$small" --backend "$UNRULY" --variant wrong --waivers 'known, faults.csv'
exits 1 soak "$small" --backend "$UNRULY" --variant wrong --minutes 0.001 --out s
exits 3 soak "$small" --backend "$UNRULY" --variant wrong --minutes 0.001 --waivers 'known, faults.csv' --out s
has s/soak.csv ',waived,'
has s/verdict.txt 'https://example.org/1'
printf 'case,backend,reason\nknn,ref,\n' >bad.csv
exits 2 check "$small" --backend ref --waivers bad.csv
has output 'line 2: a waiver needs'
printf 'case,backend,reason,variants\nknn,ref,why,idle\n' >bad.csv
exits 2 check "$small" --backend ref --waivers bad.csv
has output "unknown column 'variants'"
printf 'case,backend,reason\n\nknm,ref,typo\n' >bad.csv
exits 2 check "$small" --backend ref --waivers bad.csv
has output 'line 3: .*knm'

printf '%s\n' "$small" sum/rows=3/cols=5 "$small/drill=late" >list.txt
exits 0 check --must-pass list.txt --backend ref --out m
has m/verdict.txt '^CONFORMANT$'
has m/verdict.txt '2 cases; 2 passed'
exits 0 check --must-pass list.txt --backend ref --profile portable
has output '^CONFORMANT to the portable profile$'

# Shards conform only together, and only if they had one list.
printf '%s\n' "$small" sum/rows=3/cols=5 sum/rows=4/cols=5 >whole.txt
for part in 0 1; do
    exits 0 check --must-pass whole.txt --backend ref --shard $part/2 --out part$part
    has output '^NOT CONFORMANT: this is one shard'
    exits 3 verify part$part --must-pass whole.txt
done
exits 1 check --must-pass whole.txt --backend "$1" --shard 1/2 --out lacking
[ "$(tail -n 1 lacking/verdict.txt)" = 'NOT CONFORMANT' ] || fail "a shard's fault is put down to its being a shard"
exits 0 merge part0 part1 --out joined
exits 0 verify joined --must-pass whole.txt
has joined/verdict.txt '^CONFORMANT$'
has joined/verdict.txt '3 cases; 3 passed'
exits 1 verify joined --must-pass 1
exits 0 check --cases whole.txt --backend ref --shard 1/2 --out plain
exits 2 merge part0 plain --out mixed
has output 'different must-pass lists'

exits 2 check "$small" --must-pass list.txt --backend ref
has output "takes no filter such as '$small'\$"
exits 2 check --must-pass list.txt --modes graph,default
has output 'modes must start with that, not graph$'
exits 2 check --must-pass 99 --backend ref
exits 2 check "$small" --backend ref --modes all
exits 2 check "$small" --backend ref --modes default,quantum

code=0
timeout -s KILL 1 "$CVPARITY" check "$small" --backend "$UNRULY" --variant hang --junit j.xml --out m >output || code=$?
[ $code = 137 ] || fail "the run was not killed"
[ ! -e j.xml ] || fail "an earlier report outlived a killed run"
grep -q '^finished,yes' m/run.csv || [ ! -e m/verdict.txt ] || fail "an earlier verdict outlived a killed run"

# A case that did not run never conforms, whether it was declined or skipped.
PACED_MENDED=1 exits 1 check --must-pass list.txt --backend "$1"
has output '^NOT CONFORMANT'
has output ' 0 failed, [0-9]+ unsupported'
echo knn/len=8192/nq=2000000000 >>list.txt
exits 3 check --must-pass list.txt --backend ref
has output '^NOT CONFORMANT'

# The shipped lists are frozen: every id must still be valid, and mean what it did. List 2 starts with list 1.
grep -h '^[a-z]' "$DATASETS"/must-pass/{1,2}.txt >ids.txt
exits 0 list --cases "$DATASETS/must-pass/2.txt"
cmp ids.txt output || fail "the lists are not in canonical form"

# A run of a later list answers for an earlier one, and not the other way round. Its shards resume and merge.
mkdir -p thin/must-pass
printf '%s\n' sum/type=u8/cn=1/rows={1,2}/cols=9 >thin/must-pass/1.txt
printf '%s\n' 1 sum/type=u8/cn=1/rows={3,4}/cols=9 >thin/must-pass/2.txt
export CVPARITY_DATASETS=thin
for part in 0 1 1; do
    exits 0 check --must-pass 2 --backend ref --shard $part/2 --keep-finished --out later$part
done
has later1/run.csv '^check.first_started,'
exits 0 merge later0 later1 --out later
has later/verdict.txt '^Must-pass list 2 .*: 4 cases; 4 passed'
exits 0 verify later --must-pass 1
exits 0 verify later --must-pass 2
exits 0 check --must-pass 1 --backend ref --out older
exits 1 verify older --must-pass 2
has output '2 must-pass cases did not run'

printf '%s\n' 2 "$small" >own.txt
exits 0 check --must-pass own.txt --backend ref
has output ': 5 cases; 5 passed|, 5 cases,'
echo 3 >>own.txt
exits 2 check --must-pass own.txt --backend ref
has output 'must-pass/3.txt'
echo 2 >>thin/must-pass/1.txt
exits 2 check --must-pass 2 --backend ref
has output 'cannot include list 2'

# The page that a must-pass run prints is the whole folder's, and so is its exit code.
printf 'cvp_status cvp_kernel_flip(const cvp_call *c, const cvp_flip_args *a) {
    return a->src.rows > 2 ? cvp_done() : (*(char *)a->dst.data = *(char *)a->src.data, cvp_done());
}\n' >lone.c
echo flip/rows=1/cols=1 >lone.txt
XDG_CACHE_HOME=$PWD/cache exits 1 soak flip/rows=3/cols=3 --backend lone.c --minutes 0.002 --out soaked
XDG_CACHE_HOME=$PWD/cache exits 1 check --must-pass lone.txt --backend lone.c --out soaked
XDG_CACHE_HOME=$PWD/cache exits 0 check --must-pass lone.txt --backend lone.c --out unsoaked
