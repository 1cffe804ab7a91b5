#!/usr/bin/env bash
# Usage: fitted.sh NARROW_BACKEND
# A backend that takes only a few calls is checked, soaked and timed on cases that it takes.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"
narrow=$1
export TAKES=orb

# passes FILE PATTERN: the number of passed rows that match.
passes() { grep -E -- "$2" "$1" | grep -c ',pass,' || true; }

exits 0 check knn --backend "$narrow" --out orb
(($(passes orb/check.csv .) >= 150)) || fail "too few cases"
has output '^  knn, [0-9]+ cases: type=u8,norm=hamming,len=32,.*k=2,images=0,mask=none,empty$'
for part in drill={sequence,refusals,threads,repeats} layout={pitched,roi} fill={ties,real} 'nt=[0-9]{5,}' /nq=0/; do
    (($(passes orb/check.csv "$part") > 0)) || fail "no case with $part"
done
exits 0 verify orb

# Shards learn the same, so together they are the whole.
TAKES=ranges exits 0 check 'knn/*/nt=1?/*' --backend "$narrow" --shard 0/2 --out first
TAKES=ranges exits 0 check 'knn/*/nt=1?/*' --backend "$narrow" --shard 1/2 --out second
exits 0 merge first second --out merged
(($(passes merged/check.csv 'len=(4|200)/') > 0)) || fail "the edges of the range were not tried"

TAKES=variants exits 0 check 'knn/*drill=sequence' --backend "$narrow" --out variants
for variant in orb sift; do
    (($(passes variants/check.csv ",$variant,") > 0)) || fail "no drill for $variant"
done

TAKES=sift FLAW=last_row exits 1 check 'knn/*/nt=??/*' 'knn/*/nt=???/*' --backend "$narrow" --shrink 0 --out last_row
TAKES=sift FLAW=short_index exits 1 check 'knn/*/nt=?????/*' 'knn/*/nt=??????/*' --backend "$narrow" --shrink 0 --out short
TAKES=sift FLAW=scratch exits 1 check 'knn/*drill=threads' --backend "$narrow" --shrink 0 --out scratch

exits 0 soak knn --backend "$narrow" --minutes 0.01 --seed 1 --out soaked
exits 0 bench 'knn/*nq=1024/nt=1024/*' --backend "$narrow" --fix nq=1024,nt=1024 --seconds 0.001 --out timed
has timed/bench.csv '^knn/type=u8/norm=hamming/len=32/nq=1024/nt=1024/k=2,narrow,auto,.*pass'

# By hand.
exits 0 list knn --fix type=f32,u8,len=32..64:16,k=2
lacks output 'type=[^fu]|type=u16|/k=([^2]|2[0-9])'
[ "$(grep -o '/len=[0-9]*' output | sort -u | xargs)" = "/len=32 /len=48 /len=64" ] || fail "other lengths"
has output 'drill=threads'
exits 2 list knn --fix lenn=3
has output "no routine .* has a parameter 'lenn'"
exits 2 list knn --fix type=f64
has output "^cvparity: --fix: type: 'f64' is not one of"
exits 2 list knn --fix type=f32,norm=hamming
exits 2 list knn --fix len=64..32
exits 2 check --must-pass 1 --fix type=u8 --backend ref

# Fresh cases follow the level's, and belong to the run.
exits 0 check 'flip/*/rows=7/*' --backend ref --out level
exits 0 check 'flip/*/rows=7/*' --backend ref --minutes 0.02 --out fresh
has output '^Drawing fresh cases, from seed [0-9]+$'
(($(passes fresh/check.csv '^flip/.*/rows=7/') > $(passes level/check.csv .))) || fail "nothing was drawn"
exits 0 verify fresh
TAKES=sift FLAW=last_row exits 1 check 'knn/type=f32/len=128/nq=40/nt=65/k=2' --backend "$narrow" --minutes 0.01 --out again
exits 2 check flip --backend ref --minutes 1 --shard 0/2
