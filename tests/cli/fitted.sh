#!/usr/bin/env bash
# Usage: fitted.sh NARROW_BACKEND
# A backend that takes only a few calls is checked, soaked and timed on cases that it takes.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"
narrow=$1
export TAKES=orb

# passes FILE PATTERN: the number of passed rows that match.
passes() { grep -E -- "$2" "$1" | grep -c ',pass,' || true; }

exits 0 check 'knn/*/nq=?/nt=?/*' 'knn/*/len=32/*/nt=??/*' 'knn/*/len=32/nq=?/*' 'knn/*/len=32/*drill=*' \
    --backend "$narrow" --out orb
(($(passes orb/check.csv .) >= 150)) || fail "too few cases"
has output '^  knn, [0-9]+ cases: type=u8,norm=hamming,len=32,.*k=2,images=0,mask=none,empty$'
for part in drill={sequence,refusals,threads,repeats} layout={pitched,roi} fill={ties,real} 'nt=[0-9]{5,}' /nq=0/; do
    (($(passes orb/check.csv "$part") > 0)) || fail "no case with $part"
done
exits 0 verify orb

# From here on, --fix keeps the search short, and leaves the length to be learnt.
plain=images=0,mask=none,self=0,with_image=0,fill=uniform,layout=contiguous

# Shards learn the same, so together they are the whole.
for shard in 0 1; do
    TAKES=ranges exits 0 check knn --backend "$narrow" --fix "$plain,type=f32,norm=l2,nq=8,nt=17,k=2" \
        --shard "$shard/2" --out "shard$shard"
done
exits 0 merge shard0 shard1 --out merged
for edge in 4 212; do
    (($(passes merged/check.csv "/len=$edge/") > 0)) || fail "the edge $edge of the range was not tried"
done

TAKES=variants exits 0 check 'knn/*drill=sequence' 'knn/*drill=refusals' --backend "$narrow" \
    --fix "$plain,nq=8,nt=17" --out variants
for variant in orb sift; do
    for drill in sequence refusals; do
        (($(passes variants/check.csv "drill=$drill,.*,$variant,") > 0)) || fail "no drill $drill for $variant"
    done
done

# Each flaw is found in cases that the others leave alone.
TAKES=sift FLAW=last_row,short_index,scratch exits 1 check 'knn/*/nt=65/*' 'knn/*/nt=7????/*' \
    'knn/*drill=threads' --backend "$narrow" --fix "$plain,fill=planted,type=f32,k=2" --shrink 0 --out flawed
grep ',fail,' flawed/check.csv >failed
has failed '/nt=65/k=2(/fill=planted)?,'
awk -F '/nt=' '($2 + 0) % 64 != 1' failed >others
has others '/nt=7[0-9]{4}/k=2(/fill=planted)?,'
has others '/nt=[0-9]{1,4}/.*drill=threads'

# A crash counts though it met only a question, and its case then passes.
FLAW=once exits 1 check knn --backend "$narrow" --fix "$plain,type=u8,norm=hamming,len=32,nq=8,nt=17,k=2" \
    --shrink 0 --out once
has once/check.csv ',crash,.*only while the backend was asked'
rmdir crashed
FLAW=once exits 1 soak knn --backend "$narrow" --fix "$plain,type=u8,norm=hamming,len=32,k=2" --minutes 0.005 \
    --out soaked_once

# No list of values says "as many queries as train rows".
TAKES=squares exits 0 check knn --backend "$narrow" --fix "$plain,type=u8,norm=l1,len=4,nq=1..4,nt=1..4,k=1" \
    --out squares
has output '^  knn, [0-9]+ cases: .*; [0-9]+ more within them were declined$'

exits 0 soak knn --backend "$narrow" --fix "$plain,nq=8,nt=17" --minutes 0.005 --seed 1 --out soaked
exits 0 bench 'knn/*nq=1024/nt=1024/*' --backend "$narrow" --fix "$plain,nq=1024,nt=1024,k=2" --seconds 0.001 \
    --out timed
has timed/bench.csv '^knn/type=u8/norm=hamming/len=32/nq=1024/nt=1024/k=2,narrow,auto,.*pass'

# By hand.
exits 0 list knn --fix type=f32,u8,len=32..64:16,k=2
lacks output 'type=[^fu]|type=u16|/k=([^2]|2[0-9])'
[ "$(grep -o '/len=[0-9]*' output | sort -u | xargs)" = "/len=32 /len=48 /len=64" ] || fail "other lengths"
has output 'drill=threads'
exits 0 list knn flip --fix type=u8,f64
has output '^knn/type=u8/'
has output '^flip/type=f64/'
exits 2 list knn flip --fix type=u8,f23
exits 0 list convert_to --fix to=unset
lacks output /to=
exits 2 list flip --fix rows=unset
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
exits 0 check 'flip/*photo*' --backend ref --fix rows=7,cols=9 --minutes 0.001 --out only_drawn
TAKES=sift FLAW=last_row exits 1 check 'knn/type=f32/len=128/nq=40/nt=65/k=2' --backend "$narrow" --minutes 0.01 \
    --out again
exits 2 check flip --backend ref --minutes 1 --shard 0/2
