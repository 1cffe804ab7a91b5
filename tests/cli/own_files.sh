#!/usr/bin/env bash
# check, bench and sweep on the user's files.
# shellcheck source=tests/cli/source_common.sh
source "$(dirname "$0")/source_common.sh"
cp "$examples/transpose.c" mine.c
matrix=$awkward.csv
awk 'BEGIN { for (y = 0; y < 6; y++) for (x = 0; x < 20; x++) printf "%g%s", y * 20 + x + 0.5, x < 19 ? "," : "\n" }' >"$matrix"
files=(transpose "src=$matrix" type=f32)
id_in() { sed -n '2s/,.*//p' "$1"; }

exits 0 check "${files[@]}" --backend mine.c --out own
exits 0 bench "${files[@]}" --backend mine.c --define WIDTH=4,8 --against ref --seconds 0.001 --out own
exits 0 sweep "${files[@]}" --backend mine.c --define WIDTH=4,8 --out own
id=$(id_in own/check.csv)
[[ $id =~ ^transpose/type=f32/cn=1/rows=6/cols=20/files=[0-9a-f]{16}$ ]] || fail "the id is $id"
[ "$(id_in own/bench.csv) $(id_in own/sweep.csv)" = "$id $id" ] || fail "the commands differ in the id"

# The id follows the values, and not the path or the format. A pipe is read once, whatever the workers do.
exits 0 run "${files[@]}" --backend ref --out turned
exits 0 run transpose src=turned/dst.npy --backend ref --out back
exits 0 check transpose src=<(cat back/dst.npy) --backend ref --out same
[ "$(id_in same/check.csv)" = "$id" ] || fail "the same values have another id"
sed '$s/119.5/119/' "$matrix" >other.csv
exits 0 check transpose src=other.csv type=f32 --backend ref --out other
[ "$(id_in other/check.csv)" != "$id" ] || fail "other values have the same id"

# Every reader opens such a run, without the files.
mkdir history
cp -r own history/first
mv "$matrix" away.csv
exits 0 verify own
exits 0 report own
has own/report/index.html "$id"
for format in junit markdown gbench gha prometheus; do exits 0 export own --format $format; done
exits 0 compare own history/first
exits 0 trend history
exits 0 sweep --draw own
exits 0 tune own --no-confirm
exits 0 tune own --backend mine.c
exits 0 merge own --out merged
exits 2 check "$id" --backend ref
has output 'KEY=FILE'
mv away.csv "$matrix"

# A fault that only these values show is found by each worker, and both commands repeat it.
sed 's/= CVP_ROW(float, a->src, y)\[x\]/& + (CVP_ROW(float, a->src, y)[x] == 77.5)/' mine.c >wrong.c
exits 1 check --define WIDTH=4,8 "${files[@]}" --backend wrong.c --out wrong
has output '^0 passed, 3 failed'
cmp back/dst.npy wrong/faults/1-transpose/input_src.npy
repeats wrong "^fail: $id"

exits 2 check "${files[@]}" --backend ref --seed 1
exits 2 check transpose src=absent.npy --backend ref
exits 2 bench knn query=back/dst.npy train=turned/dst.npy --backend ref --out never
has output 'train'
[ ! -e never ] || fail "a refused run made its folder"

# Each kind of operand, through the judges and the other data of timed calls.
small=$DATASETS/images/astronaut_small.png
exits 0 run convert_to src=back/dst.npy to=f32 alpha=0.001 --backend ref --out taps
printf '1,2,1\n2,4,2\n1,0,1\n' >taps.csv
calls=("knn query=back/dst.npy train=back/dst.npy train=taps/dst.npy k=3" "radius query=back/dst.npy train=taps/dst.npy limit=99"
    "filter2d src=back/dst.npy kernel=taps.csv" "match_template src=back/dst.npy templ=taps.csv type=f32"
    "set_to dst=back/dst.npy v0=3" "remap src=back/dst.npy map_x=taps/dst.npy map_y=taps/dst.npy" "surf image=small.png"
    "hist_even src=small.png bins=16" "pyramid_build src=small.png layers=2" "min_max_loc src=small.png"
    "copy_to src=small.png" "copy_to src=small.png mask=small.png")
cp "$small" small.png
for call in "${calls[@]}"; do
    read -ra words <<<"$call"
    exits 0 bench "${words[@]}" --backend ref --seconds 0.001
done
[ ! -e RAN ] || fail "text was run as a command"
