# shellcheck shell=bash
# What each format of export says. export_tools.sh has other tools read them.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/export_runs.sh
. "$(dirname "$0")/export_runs.sh"

writes g new gbench
[ "$(grep -c '"knn/a/backend=gpu"' g)" = 10 ] || fail "a repetition per sample"
has g '"knn/b/backend=gpu/variant=tiled".*"repetitions": 1,.*"real_time": 5000,'
has output 'left out.*: 1$'
writes a new gha
has a '"knn/a/backend=gpu", "value": 2000, "unit": "ns", "range": "± 20"'
writes p new prometheus
has p '^cvparity_median_seconds\{.*case="knn/a",variant="auto"\} 2e-06$'
has p '^cvparity_faults\{.*\} 2$'
for file in g a p; do lacks $file 'knn/c'; done

# Nor has a case a time if its check failed, or twice if its row is repeated.
cp -r new odd
echo knn/a,gpu,fail, >>odd/check.csv
echo knn/b,gpu,tiled,pass,6000,,,, >>odd/bench.csv
writes a odd gha
lacks a 'knn/a|6000'

# A real run's report is the one that `check --junit` writes.
small=knn/type=f32/norm=l1/len=8/nq=5/nt=9/k=2
cp "$UNRULY" "it's <mine>.so"
exits 1 check "$small" --backend "./it's <mine>.so" --variant '[dgsw][eor][cgo]*' --profile strict --shrink 0 \
    --junit direct.xml --out real
has direct.xml 'tests="4" failures="1" errors="1" skipped="1"'
exits 0 export real --format junit --out 'a folder'
diff direct.xml 'a folder/junit.xml'

# Passes are grouped, and so are faults once they alone would be too much for a CI service.
mkdir many && cp old/run.csv many
awk 'BEGIN { print "case,backend,mode,verdict,detail"; for (i = 0; i < 90000; i++) print "knn/n=" i ",gpu,graph,pass,"
    print "knn/n=x,gpu,graph,fail,wrong" }' >many/check.csv
writes j many junit
has j 'tests="2" failures="1"'
has j 'name="cases: pass, mode graph" assertions="90000"/>'
writes j many junit-all
has j 'tests="90001" failures="1"'
sed -i 's/,pass,/,fail,a detail of the usual length that tells which value differs/' many/check.csv
writes j many junit
has j 'name="cases: fail, mode graph" assertions="[0-9]+"><failure'
(($(wc -c <j) < 10000000)) || fail "the JUnit file is too large"

writes m new markdown --baseline old
[ "$(head -n 1 m)" = '### cvparity FAILED: 2 faults, 1 regression' ] || fail "the verdict: $(head -n 1 m)"
has m '^\| .knn/a. .* 1.00 us \| 2.00 us \| 2 \(.* slower'
writes m new markdown --baseline old --noise 90
lacks m 'regression'
for run in old new; do
    rm $run/check.csv
    sed -i '4,$d' $run/bench.csv
done
writes m old markdown --baseline new
has m '^### cvparity PASSED: 1 of [0-9]+ routines, 2 cases, on a GPU$'
has m '^#### Faster'

# Neither an unfinished run nor a lone shard passes for a whole one.
cp -r old broken && sed -i 's/^finished,yes/finished,no/' broken/run.csv
cp -r old lone && echo shard,1/4 >>lone/run.csv
says() {
    writes said "$1" "$2"
    has said "$3"
}
says broken gbench '"finished": false'
says broken prometheus '^cvparity_run_finished\{.*\} 0$'
says broken junit '<error message="the run is unfinished"'
says broken markdown '^### cvparity INCOMPLETE: the run is unfinished'
exits 2 export broken --format gha
has output unfinished
for format in gbench gha prometheus junit markdown; do says lone $format 'shard.{1,4}1/4'; done
has said INCOMPLETE

# However much went wrong, and however long the texts, a comment fits.
long=$(printf '\\|%.0s' {1..400})
for i in {1..150}; do echo "$long$i,$long,$long,pass,1000,,,,"; done >>old/bench.csv
for i in {1..150}; do echo "$long$i,$long,$long,fail,,,,,$long"; done >>new/bench.csv
writes m new markdown --baseline old
has m '150 faults, 151 regressions'
has m '^131 more are in'
(($(wc -c <m) < 65536)) || fail "the comment is too long"

refused() {
    exits 2 export "${@:2}"
    has output "$1"
}
refused 'one run' --format gha
refused 'needs --format' old
refused "'csv' is not one of gbench" old --format csv
refused 'only with --format markdown' new --format gha --baseline old
refused 'needs --baseline' new --format markdown --noise 3
refused nowhere nowhere --format junit
refused 'has no bench.csv' real --format gbench
if "$CVPARITY" export old --format gha >/dev/full 2>output; then fail "a full disk went unnoticed"; fi
