# shellcheck shell=bash source=tests/cli/common.sh
# Ranges, cutting short, resuming and drawing. $1 is the paced plug-in.
paced=$1
. "$(dirname "$0")/common.sh"
export OMP_NUM_THREADS=1

exits 0 list knn/len=3..5,8..20:6,32..200:x2
[ "$(sed 's/.*len=//; s,/.*,,' output | xargs)" = "3 4 5 8 14 20 32 64 128" ] || fail "ranges"
for range in 5..3 1.. ..4 1..4:0 1..4:x1 0..4:x2 1..4x; do
    exits 2 list "knn/nq=$range"
    has output 'not a rising range'
done
exits 2 list knn/nq=1..9999/nt=1..9999
has output 'more than 100000 combinations'
exits 2 sweep knn/len=8 --axis type --backend ref
has output "number for 'type'"

# A failure in a kept case still counts, and a case with a torn row is done again.
sweep=(sweep knn/len=4..8/nq=2/nt=3 --backend "$paced" --out s)
exits 1 "${sweep[@]}"
has s/sweep.csv ',asleep,pass,[0-9]+,[0-9]+,[0-9]+,1,.*cut short'
lacks s/sweep.csv ',auto,.*cut short'
lacks output '^ +[0-9]+  (auto|legacy|wrong) '
has output 'geometric mean: auto .*; legacy '
cp s/sweep.csv whole
{ head -n 15 whole && printf 'knn/type=f32/no'; } >s/sweep.csv
sed -i 's/finished,yes/finished,no/' s/run.csv
cp -r s unfinished
exits 1 "${sweep[@]}"
has output 'Resuming: 2 of 5'
has output '25 passed, 5 failed'
has s/run.csv '^finished,yes'
diff <(head -n 13 whole) <(head -n 13 s/sweep.csv)
diff <(cut -d, -f1-4 whole) <(cut -d, -f1-4 s/sweep.csv)

# Neither a finished sweep nor another build's is resumed.
exits 1 "${sweep[@]}"
lacks output Resuming
sed 's/^commit,.*/commit,another/' unfinished/run.csv >s/run.csv
exits 2 "${sweep[@]}"
has output 'unfinished sweep with another commit'
rm s/sweep.csv
exits 1 "${sweep[@]}"
lacks output Resuming

# Only --stop-after may change between the parts of a sweep.
cp "$paced" copy.so
stopping=(sweep knn/len=4/nq=1..3/nt=3 --axis nq --backend copy.so --variant asleep --out t)
exits 3 "${stopping[@]}" --stop-after 0.001
has t/run.csv '^finished,no'
exits 2 "${stopping[@]}" --timeout 60
has output 'another sweep.request.*another --out'
echo rebuilt >>copy.so
exits 2 "${stopping[@]}" --stop-after=9
has output 'another sweep.plugin_hash'
cp "$paced" copy.so
exits 0 "${stopping[@]}"
has output 'Resuming: 1 of 3'
has output '^ +nq  winner'

# A stored sweep, in which auto and legacy are the fastest rows.
mkdir d
printf 'key,value\ndevice,Card\nsweep.ceiling.copy,1e12\nsweep.ceiling.f32,1e13\n' >d/run.csv
echo case,backend,variant,verdict,median_ns,bytes >d/sweep.csv
for id in knn/len={8,16,32}/nq={1,2}/nt={1,2}; do
    printf '%s,gpu,%s,100\n' "$id" auto,pass,1000 "$id" legacy,pass,1500 "$id" a-1,pass,2000 "$id" b-1,pass,3000 "$id" c,fail,1
done >>d/sweep.csv
PATH=/nowhere exits 3 sweep --draw d
has output '^ +16  a-1 +2.00 us  b-1 +\+50% +-50% +-25%'
has output 'auto 0.50 \(worst 0.50, 12 cases\); legacy 0.75'
[ "$(echo d/*)" = "d/run.csv d/sweep.csv" ] || fail "files were left without gnuplot"

# The order of the rows does not matter, and one failure bars a variant from winning anywhere.
cp -r d e
{ head -n 1 d/sweep.csv && tail -n +2 d/sweep.csv | sort -s -t, -k3,3; } >e/sweep.csv
PATH=/nowhere exits 3 sweep --draw e
has output '^ +16  a-1 +2.00 us  b-1 +\+50% +-50% +-25%'
echo knn/len=64,gpu,a-1,fail,, >>e/sweep.csv
PATH=/nowhere exits 3 sweep --draw e
has output '^ +16  b-1 '
lacks output a-1

if command -v gnuplot >/dev/null; then
    exits 0 sweep --draw d
    lacks output '[Ww]arning'
    for name in time-by-len shapes-by-len winners; do has "d/$name.svg" 'a-1'; done
    has d/legacy.svg 'geometric mean 0.75'
    has d/roofline.svg '1000 GB/s'

    # A long name shrinks to fit its cell, and a grid that is much smaller than another is left out.
    mkdir grids
    cp d/run.csv grids
    head -n 1 d/sweep.csv >grids/sweep.csv
    printf '%s,gpu,a-long-variant-name,pass,1000,100\n' knn/len=8/nq={1,2}/nt={1..10} knn/len=16/nq={1,2}/nt={1,2} \
        >>grids/sweep.csv
    exits 0 sweep --draw grids
    has grids/winners.svg 'len=8/'
    has grids/winners.svg 'font-size="8\.'
    lacks grids/winners.svg 'len=16/'
fi
exits 2 sweep --draw d --seconds 1
echo knn/len=8,gpu,a-1,pass,, >>d/sweep.csv
exits 2 sweep --draw d
has output 'line 62: a pass needs a median_ns'
