# shellcheck shell=bash source=tests/cli/common.sh
# The files of a run.
. "$(dirname "$0")/common.sh"
small=knn/type=u8/norm=l1/len=8/nq=5/nt=9/k=2

exits 0 check knn/nt=9/nq=5/len=8/norm=l1/type=u8 --backend ref --seed 7 --out r
has r/check.csv "^$small/seed=7,ref,auto,strict,default,pass,"
exits 0 bench "$small" --backend ref --seconds 0.01 --out r
samples=$(awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "samples") column = i } NR == 2 { print $column }' r/bench.csv)
[ "$(grep -c "^$small,ref,auto,[0-9]" r/samples.csv)" = "$samples" ] || fail "samples.csv does not have $samples rows"
for line in 'format,1$' 'started,20..-..-..T..:..:..Z$' 'finished,yes' 'check.seed,7' 'bench.timing,' 'command,.*check.*; .*bench'; do
    has r/run.csv "^$line"
done

# Results of different builds are not mixed, and a refusal harms nothing.
sed -i 's/^commit,.*/commit,another/' r/run.csv
cp -r r before
exits 2 sweep "$small" --backend ref --out r
has output "commit 'another'"
diff -r r before

# Without gnuplot a sweep still names its winners.
PATH=/nowhere "$CVPARITY" sweep "${small/len=8/len=8..10}" --backend ref --out s >output
has output 'gnuplot is not installed'
has s/sweep.csv "^$small,ref,auto,pass,[0-9]"

# Tables may be stored with gzip.
exits 0 export before --format gbench --out plain
gzip before/{check,bench,samples}.csv s/sweep.csv
exits 0 export before --format gbench --out packed
diff -r plain packed
PATH=/nowhere exits 3 sweep --draw s
has output '^ +10  auto'
exits 0 merge before --out unpacked
cmp unpacked/samples.csv r/samples.csv
truncate -s -5 before/bench.csv.gz
exits 2 export before --format gbench
has output 'cannot unpack before/bench.csv.gz: unexpected end'

printf '# a comment\r\n\r\n# an old Mac line end\r  %s # another\r\nmatch/k\n' "$small" >cases
exits 2 list --cases cases
sed -i '$d' cases
exits 0 list --cases cases
[ "$(cat output)" = "$small" ] || fail "--cases"
exits 0 list knn/type=u8,f32/norm=l1,hamming
[ "$(cut -d/ -f2,3 output | xargs)" = "type=u8/norm=l1 type=u8/norm=hamming type=f32/norm=l1" ] || fail "lists in ids"
exits 0 list --routines
has output '^radius$'
exits 0 list 'knn/*norm=hamming*' --for bench
lacks output 'norm=l2'

# Each line of bench's table has its own case, and its own peer's figure.
exits 0 bench sum/type=u8/cn=1/rows=8/cols=11,12 --backend ref --against planted:none --seconds 0.001 --out table
for cols in 11 12; do
    has output "^sum/type=u8/cn=1/rows=8/cols=$cols [^x]*x\$"
done
