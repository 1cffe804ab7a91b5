# shellcheck shell=bash source=tests/cli/common.sh
# Usage: run_pairs.sh BACKEND CRAMPED_PLUGIN
. "$(dirname "$0")/common.sh"
backend=$1 cramped=$2
need_backend "$backend"

# holds FILE.npy TYPE VALUES
holds() {
    local found
    found=$(tail -n +2 "$1" | od -An -v -t "$2" | xargs)
    [ "$found" = "$3" ] || fail "$1 holds '$found', not '$3'"
}

pairs() {
    exits "$1" run match_pairs "${@:2}" --backend "$backend" --out out
}

# Query 0 is clear, 1 loses its row to 0, 2 is between two rows, and 3 is at exactly half of its second distance.
printf '%s 0\n' 10 12 45 90 >a.csv
printf '%s 0\n' 10 40 50 100 70 >b.csv
printf '11 0\n' >lone.csv
three=(descriptors={a,b,lone}.csv)

pairs 0 "${three[@]}"
holds out/matches.npy d4 '0 0 0 0 3 3'
holds out/distance.npy f4 '0 10'
holds out/counts.npy d4 '2 0 0'
holds out/pairs.npy d4 '0 1 0 2 1 2'
has output '^2 matches in 3 pairs of images$'
pairs 0 "${three[@]}" mutual=none
holds out/matches.npy d4 '0 0 0 0 1 0 0 3 3'
pairs 0 "${three[@]}" ratio=0.5
holds out/matches.npy d4 '0 0 0'
pairs 0 "${three[@]}" ratio=1 max_distance=5
holds out/matches.npy d4 '0 0 0 0 2 1 1 0 0 2 0 0'
pairs 0 "${three[@]}" ratio=1 max_distance=5 capacity=1
holds out/matches.npy d4 '0 0 0'
holds out/counts.npy d4 '2 1 1'
has output '^4 matches in 3 pairs of images, of which only the first 1 fit'
pairs 0 descriptors=a.csv
has output '^0 matches in 0 pairs'

printf '2 1\n0 0\n' >listed.txt
pairs 0 "${three[@]}" pairs=listed.txt
holds out/matches.npy d4 '0 0 0 1 0 0 1 1 1 1 2 2 1 3 3'
[ ! -e out/pairs.npy ] || fail "the pairs of an earlier call are left"

# Real lists count, as labels do. Only a first row of 0, 1 is in doubt, since pandas names columns so.
for list in '0 2\n1 0\n2 1' '0,2,\n,,\n1,0,\n2,1,' 'query_image,train_image\n0,2\n1,0\n2,1' ',0,1\n0,0,2\n1,1,0\n2,2,1' \
    '0,0;2,0\n1,0;0,0\n2,0;1,0' '0.0e+00 2.0e+00\n1.0e+00 0.0e+00\n2.0e+00 1.0e+00'; do
    printf '%b\n' "$list" >counting.csv
    pairs 0 "${three[@]}" pairs=counting.csv ratio=1 max_distance=1
    holds out/matches.npy d4 '0 0 0 1 0 0 2 0 0'
    holds out/distance.npy f4 '1 0 1'
done
printf '0 1\n1 2\n2 0\n' >chain.txt
pairs 2 "${three[@]}" pairs=chain.txt
has output 'add pairs.header=yes or pairs.header=no'
pairs 0 "${three[@]}" pairs=chain.txt pairs.header=no
holds out/counts.npy d4 '2 0 0'
printf 'train,query\n1,0\n' >turned.csv
pairs 2 "${three[@]}" pairs=turned.csv
has output 'add pairs.columns=2,1 or'
printf '0 2 0.9\n1 2 0.7\n' >scored.txt
pairs 2 "${three[@]}" pairs=scored.txt
has output 'add pairs.columns=1,2 or'
printf 'db/1.jpg db/2.jpg\n' >names.txt
pairs 2 "${three[@]}" pairs=names.txt
has output 'images go by their places, counted from 0'
printf '1,0\n1,3\n' >beyond.csv
pairs 2 "${three[@]}" pairs=beyond.csv
has output 'pairs: row 1 names image 3, and there are 3'
printf '1,0\n1,0.5\n' >half.csv
pairs 2 "${three[@]}" pairs=half.csv type=f32
has output "pairs: 'half.csv' has 0.5 at row 1, column 1 .*no index"
printf '1 2 3\n' >long.csv
pairs 2 descriptors={a,long}.csv
has output "'long.csv' has 3 columns, and 'a.csv' has 2"
pairs 2 "${three[@]}" ratio=0
has output 'ratio: is 0'

# A backend with little memory gets blocks of images, and the result is that of one call.
many=(header=no columns=all)
for image in {0..69}; do
    seq -f "%g $((image % 7))" $((image % 11)) 13 $((30 + image)) >"$image.csv"
    many+=("descriptors=$image.csv")
done
pairs 0 "${many[@]}"
has output '^[1-9][0-9]{3,} matches in 2415 pairs'
CRAMPED_IMAGES=20 exits 0 run match_pairs "${many[@]}" --backend "$cramped" --out blocks
awk '$1 == "call" { calls++; pairs += $3 } END { exit !(calls > 10 && pairs == 2415) }' output ||
    fail "the pairs were not each matched once, in blocks"
for name in matches distance counts pairs; do
    cmp "out/$name.npy" "blocks/$name.npy" || fail "$name depends on the blocks"
done

CRAMPED_IMAGES=1 exits 3 run match_pairs "${three[@]}" --backend "$cramped" --out none
has output 'too many images at once'
CRAMPED_COUNT=5 exits 1 run match_pairs "${three[@]}" --backend "$cramped" --out none
has output 'the backend is at fault: pair 0: its count is 5'
[ ! -e none/matches.npy ] || fail "a failed call left matches"
