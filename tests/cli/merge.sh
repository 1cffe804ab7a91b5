# shellcheck shell=bash source=tests/cli/common.sh
# Shards, and their merging.
. "$(dirname "$0")/common.sh"
cases=knn/type=u8/norm=l1/len=1..7/nq=5/nt=9/k=2
one=${cases/1..7/1}

exits 0 check "$cases" --backend ref --out whole
for i in 0 1 2; do
    exits 0 check "$cases" --backend ref --shard "$i/3" --out "s$i"
    exits 0 bench "$cases" --backend ref --seconds 0.001 --shard="$i/3" --out "s$i"
done
has output 'only shard 2/3 of 7 cases'
has s1/run.csv '^shard,1/3$'
has s1/verdict.txt 'only a part'

# Shards may differ in their hosts and ceilings, and have columns and keys from elsewhere.
sed -i 's/^bench.host,.*/bench.host,elsewhere/' s1/run.csv
for i in 0 1 2; do printf 'bench.ceiling.copy,%se+12\njob,%s\n' $((11 - i)) "$i" >>"s$i/run.csv"; done
sed -i '1s/^/note,/; 2,$s/^/"'"'"'=a,b",/' s1/bench.csv
exits 0 merge s2 s0 s1 --out m
has output 'check, 3 shards: 7 passed, 0 failed'
diff <(sort whole/check.csv) <(sort m/check.csv)
diff <(tail -qn+2 s?/samples.csv) <(tail -n+2 m/samples.csv)
has m/bench.csv '^case,.*,note$'
has m/bench.csv ",pass,.*,\"'=a,b\"$"
for line in finished,yes check.merged,3 bench.rows,7 'job,"0; 1; 2"' 'bench.ceiling.copy,10e\+12' \
    'bench.part.2.ceiling.copy,9e\+12' bench.part.1.host,elsewhere; do
    has m/run.csv "^$line$"
done
lacks m/run.csv '^(check\.|bench\.)?(shard,|command,.*--shard)'
exits 0 merge s0 s1 s2 --out again
diff -r m again

# refused PATTERN RUN...
refused() {
    exits 2 merge "${@:2}" --out refused
    has output "$1"
    [ ! -e refused ] || fail "a refused merge left a folder"
}
# spoiled PATTERN FILE SED_SCRIPT
spoiled() {
    rm -rf bad && cp -r s2 bad
    sed -i "$3" "bad/$2"
    refused "$1" s0 s1 bad
}
refused 'needs the folders'
refused 'shard 1/3 is missing' s0 s2
refused 'shards 0/3, 2/3 are missing' s1
refused 'shard 1/3 is doubled' s0 s1 s2 s1
refused 'number of shards differs' s0 s1 s2 whole
refused "'nowhere': No such file" s0 s1 nowhere
spoiled 'different builds: commit' run.csv 's/^commit,.*/commit,other/'
spoiled 'different GPU models' run.csv 's/^device,.*/device,A100/'
spoiled 'different drivers' run.csv 's/^driver,.*/driver,1.0/'
spoiled 'different processors' run.csv 's/^cpu,.*/cpu,other/'
spoiled 'different plug-ins' run.csv '1a check.plugin_hash,0123'
spoiled 'different modes' run.csv 's/^check.modes,.*/& graph/'
spoiled "'bad' is unfinished" run.csv 's/^bench.finished,.*/bench.finished,no/'
spoiled 'has format' run.csv 's/^format,1/format,2/'
spoiled 'check.csv. has . rows, but its run wrote' check.csv 2d
spoiled 'samples.csv. has .* rows' samples.csv 2d
spoiled 'check.csv. has other values' check.csv 's/,pass,/,waived,/'

# Release 1.0 wrote no digests, and then only a missing line end shows a cut within the last row.
without_digests() {
    rm -rf bad && cp -r s2 bad
    sed -i '/^tables,/d; /\.digest\./d' bad/run.csv
}
without_digests
truncate -s -2 bad/bench.csv
refused 'cut short' s0 s1 bad

# A verdict that this version does not know is a failure to every reader, and is kept as it is.
without_digests
sed -i 's/,pass,/,fine,/' bad/check.csv
exits 1 merge s0 s1 bad --out unknown
has unknown/check.csv ',fine,'
lacks unknown/run.csv digest

# differing PATTERN ARGUMENT...
exits 0 check "$cases" --backend ref --shard 0/2 --out half
differing() {
    exits 0 check "${@:2}" --backend ref --shard 1/2 --out other
    refused "different $1" half other
}
differing seeds "$cases" --seed 1
differing selections "${cases/1..7/2..8}"
differing profiles "$cases" --profile portable
differing modes "$cases" --bare

# No input and no earlier result is touched, but the shards may lie inside --out.
mkdir fleet && cp -r s0 s1 s2 fleet
for out in s0 s0/inner m; do exits 2 merge s0 s1 s2 --out "$out"; done
exits 0 merge fleet/s? --out fleet
diff -r s0 fleet/s0
diff -r m again

# An empty shard passes nothing, and is needed all the same.
for command in check bench sweep; do
    exits 0 "$command" "$one" --backend ref --shard 0/2 --out full
    exits 3 "$command" "$one" --backend ref --shard 1/2 --out empty
    has output 'is empty'
done
lacks empty/verdict.txt PASSED
refused 'shard 1/2 is missing' full
exits 0 merge full empty --out few
cmp full/sweep.csv few/sweep.csv

# Faults keep their matrices, and decide the exit code. A command that was not sharded joins in.
for i in 0 1; do
    exits 1 check "${cases/type=u8/type=f32}" --backend "$UNRULY" --variant wrong --shard "$i/2" --out "f$i"
done
exits 0 bench "$one" --backend ref --seconds 0.001 --out timed
exits 1 merge f0 f1 timed --out faulty
diff -r f0/faults/1-knn faulty/faults/1-knn
diff -r f1/faults/1-knn faulty/faults/2-knn
cmp timed/bench.csv faulty/bench.csv
