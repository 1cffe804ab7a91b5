#!/usr/bin/env bash
# Usage: release_run.sh SCRIPT
# scripts/release-run, rehearsed on the reference: it pauses, goes on, packs a run that verifies, and hides no fault.
script=$1
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"
command -v gnuplot >/dev/null || exit 77

# release CODE ARGUMENT...
release() {
    local wanted=$1 code=0
    shift
    "$script" --no-build --build "${CVPARITY%/*}" "$@" >output 2>&1 || code=$?
    [[ $code == "$wanted" ]] || fail "release-run $* exited with $code, not $wanted"
}

release 2 bnech
release 2 --stop-after soon
release 3 --rehearse --out r --stop-after 0
has output 'paused before check-1'
release 3 --rehearse --out r pack
has output 'have not ended: check bench '

# The piece that has ended is kept, and one that was cut off is taken up again.
cp -r r/shards/check-0 first
release 3 --rehearse --out r --stop-after 0 check
sed -i -E 's/^(check\.)?finished,yes/\1finished,no/' r/shards/check-1/run.csv
release 0 --rehearse --out r
lacks output '== check-0'
has output '== check-1'
diff -r first r/shards/check-0 >output || fail "a piece that had ended was changed"
has r/stored/run.csv '^tables,check bench samples sweep$'
has r/stored/time-by-len.svg '</svg>'
exits 0 verify r/stored --must-pass r/sample.txt
has output '^CONFORMANT'
for step in grid huge soak; do
    exits 0 verify "r/stored/$step"
done

# Large tables are compressed. What was set aside is left out, but a fault in it counts.
rm -r r/huge r/soak
exits 0 check sum/rows=1..40/cols=1..40 --backend ref --out r/soak
exits 0 check sum/rows=1..40/cols=1..40 --backend ref --out r/soak
release 0 --rehearse --out r huge soak pack
[[ -f r/stored/soak/check.csv.gz && -d r/soak/earlier && ! -e r/stored/soak/earlier ]] || fail "it was not packed"
exits 1 check knn/len=16/nq=40/nt=50/k=2 --backend planted:knn-second-lost --shrink 0 --out r/soak/earlier/check-9
release 1 --rehearse --out r pack
has output 'did NOT pass: .*soak/earlier/check-9'
[[ ! -e r/stored ]] || fail "a run with a fault was stored"

release 2 --out r audit
has output 'holds pieces of .*rehearsal'

# The real steps get as far as the card.
for step in check bench sweep grid tiled audit steps modes huge sanitize soak; do
    CUDA_VISIBLE_DEVICES='' release 77 --out real "$step"
done
