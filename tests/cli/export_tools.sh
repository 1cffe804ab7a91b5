# shellcheck shell=bash
# export_tools.sh TOOL: the real reader of a format gets what was meant, awkward texts included.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/cli/export_runs.sh
. "$(dirname "$0")/export_runs.sh"

need() {
    command -v "$1" >/dev/null || { echo "$1 is not installed" && exit 77; }
}

same() {
    [ "$1" = "$2" ] || fail "'$1' is not '$2'"
}

case $1 in
compare_py)
    script=/usr/share/benchmark/compare.py
    if [ ! -f $script ] || ! /usr/bin/python3 -c 'import scipy'; then exit 77; fi
    writes old.json old gbench
    writes new.json new gbench
    /usr/bin/python3 -B $script --no-color benchmarks old.json new.json >output
    has output '^knn/a/backend=gpu +\+1\.0000 '
    has output '^knn/a/backend=gpu_pvalue +0\.000.* 10 vs 10$'
    has output '^knn/b/backend=gpu/variant=tiled +\+0\.0000 '
    lacks output knn/c
    echo knn/a,ref,auto,pass,8000,,,, >>new/bench.csv
    writes both.json new gbench
    /usr/bin/python3 -B $script --no-color filters both.json /backend=ref /backend=gpu >output
    has output '^knn/a\[/backend=ref vs\. /backend=gpu\] +-0\.7500 '
    ;;
jq)
    need jq
    writes gha.json new gha
    writes gbench.json new gbench
    same "$(jq -c 'map([(.name | type), .value, .unit])' gha.json)" \
        '[["string",2000,"ns"],["string",5000,"ns"],["string",7000,"ns"]]'
    same "$(jq -r '.[0].extra' gha.json)" "${awkward%%$'\x01'*}"$'\x01''��é, run failed'
    same "$(jq '.benchmarks | length' gbench.json)" 12
    ;;
promtool)
    need promtool
    writes run.prom new prometheus
    promtool check metrics <run.prom >output 2>&1 || fail promtool
    ;;
xmllint)
    need xmllint
    writes junit.xml new junit
    same "$(xmllint --xpath 'concat(count(//testcase), count(//failure), count(//error), //testsuite/@tests)' junit.xml)" 6116
    same "$(xmllint --xpath 'string(//error/@message)' junit.xml)" "crash: ${awkward%%$'\x01'*}???é"
    ;;
cmark_gfm)
    need cmark-gfm
    writes summary.md new markdown --baseline old
    cmark-gfm --unsafe -e table -e autolink summary.md >page
    has page '<td><code>=1\+1 @all &lt;b&gt;.*é</code></td>'
    sed 's|<code>[^<]*</code>||g' page >outside_code
    lacks outside_code '@|<b>|<a |http|#1'
    ;;
libreoffice)
    need soffice
    exits 0 check knn/len=1/nq=1/nt=1 --backend ref --out real
    printf '%s\n' 'one,=1+1' 'two,+1+1' 'three,-1-1' 'four,@SUM(1)' 'five,"a;=1+1"' 'six,-5' >>real/run.csv
    exits 0 merge real --out merged
    cp real/run.csv raw.csv
    soffice "-env:UserInstallation=file://$scratch/office" --headless --infilter=CSV:44/59/9,34,76 --convert-to fods \
        raw.csv merged/run.csv >output
    has raw.fods 'table:formula='
    lacks run.fods 'table:formula='
    has run.fods 'office:value="-5"'
    ;;
*) fail "no such tool: $1" ;;
esac
