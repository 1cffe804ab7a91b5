# shellcheck shell=bash source=tests/cli/common.sh
# The report of one run: its verdict, tables and commands, its files, and users' text.
. "$(dirname "$0")/common.sh"

# new_run FOLDER [KEY,VALUE...]: a run on a card, with one passed check.
new_run() {
    mkdir -p "$1"
    printf '%s\n' key,value format,1 started,2026-03-01T02:00:00Z device,Card driver,580.1 "${@:2}" >"$1/run.csv"
    printf '%s\n' case,backend,variant,profile,mode,verdict,detail sum/type=u8,gpu,auto,strict,default,pass, >"$1/check.csv"
}

# says RUN TONE HEADLINE
says() {
    exits 0 report "$1"
    has "$1/report/index.html" "<h1><b class=\"$2\">$3</b>"
}

# first_command PAGE PATTERN: as a browser shows it.
first_command() {
    grep -o '<pre>[^<]*' "$1" | grep -E -- "$2" | sed -n '1{s/<pre>//; s/&#39;/'"'"'/g; s/&#34;/"/g; s/&#60;/</g
        s/&#62;/>/g; s/&#10;/\n/g; s/&#38;/\&/g; p}'
}

# Only a whole run on a card is green.
new_run good
says good good Passed
has output 'The report is good/report/index.html'
has good/report/index.html '<dd>580.1</dd>.*<dd>2026-03-01 02:00 UTC</dd>'
lacks good/report/index.html '(src|href)="(https?:)?//|@import|url\('
cp -r good peer
printf '%s\n' case,backend,verdict,median_ns a,gpu,pass,1000 a,peer,fail, >peer/bench.csv
says peer bad Failed
has peer/report/index.html '1 result of the backends timed beside it failed'
new_run declined 'check.command,cvparity check --must-pass mine.txt'
echo sum/type=s8,gpu,auto,strict,default,unsupported, >>declined/check.csv
says declined bad 'Not conformant'
new_run r finished,no
says r caution Unfinished
new_run r check.rows,2
says r caution Incomplete
has r/report/index.html 'has 1 rows, but its run wrote 2'
new_run r shard,0/2
says r caution Incomplete
for outcome in skipped,caution,Incomplete 'waived,caution,Passed with waivers' timeout,bad,Failed unsupported,good,Passed; do
    IFS=, read -r verdict tone headline <<<"$outcome"
    new_run r
    echo "sum/type=u8,gpu,other,strict,default,$verdict," >>r/check.csv
    says r "$tone" "$headline"
done
printf '%s\n' case,backend,variant,verdict,median_ns knn/len=8,gpu,wide,crash, >r/sweep.csv
says r bad Failed
has r/report/index.html '<pre>cvparity sweep knn/.*len=8.* --variant wide</pre>.*"bad">crash'
echo junk >r/sweep.csv
says r caution Incomplete
rm r/check.csv r/sweep.csv
says r caution Incomplete

# A soak counts, with its card's uncorrected errors, also where it is all that a folder holds.
new_run s
says s good Passed
lacks s/report/index.html '#soak'
mv s/check.csv s/soak.csv
printf '%s\n' seconds,ecc_corrected,ecc_uncorrected 0,1,4 1,, 2,9,4 >s/telemetry.csv
says s good Passed
has s/report/index.html '"#soak">Soak</a></th><td>1</td><td>0</td>'
echo 3,9,5 >>s/telemetry.csv
says s bad Failed
has s/report/index.html 'uncorrected ECC errors during the soak'
printf '%s\n' seconds,ecc_uncorrected 0,many >s/telemetry.csv
says s caution Incomplete
has s/report/index.html 'telemetry.csv.*line 2'
rm s/telemetry.csv
new_run s
echo 'sum/type=u8/seed=5,gpu,auto,strict,default,fail,call <7> differs' >>s/soak.csv
says s bad Failed
has s/report/index.html 'call &#60;7&#62; differs</p><pre>cvparity soak sum/type=u8/seed=5 --backend gpu --variant auto'
exits 0 soak sum/type=u8/rows=3/cols=5 --backend ref --minutes 0.001 --out soaked
says soaked caution 'GPU not tested'
lacks soaked/report/index.html 'Nothing passed|cannot be read'

# The matrix counts cases, not variants, and a fault leads to its detail and command.
new_run m
printf '%s\n' sum/type=f32/rows=1,gpu,auto,strict,default,pass, sum/type=f32/rows=2,gpu,auto,strict,default,pass, \
    'sum/type=f32/rows=2,gpu,wide,portable,graph,fail,off by one' sum/type=f32/rows=2,gpu,tall,strict,default,crash, \
    >>m/check.csv
printf '%s\n' case,backend,variant,median_ns,ceiling_share a/x=1,ref,auto,80000, a/x=1,gpu,auto,2000,0.5 \
    a/x=1,peer,auto,1000, a/x=2,gpu,auto,2000,0.5 a/x=2,ref,auto,20000, >m/bench.csv
printf '%s\n' 'bench.backends,gpu 1; ref 1; peer 2' "bench.command,\"b/cvparity bench '--against=ref,my lib.so' --warm\"" >>m/run.csv
says m bad Failed
page=m/report/index.html
has $page 'title="sum, u8: pass in 1 of 1 case">1</a>.*class="bad" href="#cell-7"[^>]*>1<small>/2</small>'
has $page 'id="cell-7".*off by one</p><pre>cvparity check sum/type=f32/rows=2 --backend gpu --variant wide --profile portable --modes graph<'
has $page '<th>a</th><td>2</td><td>50%.*20.0×<small>ahead in 2.*"behind">0.50×</b><small>ahead in 0'
[ "$(first_command $page 'my lib')" = "b/cvparity bench a/x=1 --backend 'my lib.so' --variant auto --warm" ] ||
    fail "the peer's command"

# A real run of the reference, beside a run from elsewhere. The command of a case repeats it.
exits 0 check sum/type=u8/rows=3/cols=5 --backend ref --out real
exits 0 sweep knn/nq=8/nt=8/len=4,8,16 --backend ref --out real
exits 0 report real good
has real/report/index.html '<h1><b class="caution">GPU not tested.*only the CPU reference'
has real/report/index.html 'href="report-files/page-1.html">Card<small>Recorded elsewhere'
has real/report/report-files/page-1.html 'Recorded elsewhere, not on this machine.*href="../index.html"'
bash -c "$(first_command real/report/index.html ' check ')" >output || fail "the command does not run"
has output '^1 passed'
if command -v gnuplot >/dev/null; then has real/report/report-files/sweep-0-1.svg 'knn/'; fi

# Writing again drops what the last report left, and nothing else. Without gnuplot the tables remain.
touch real/report/notes.txt real/report/report-files/mine.svg
PATH=/nowhere exits 0 report real
has real/report/index.html 'There are no plots: gnuplot is not installed'
has real/report/index.html 'class="matrix"'
lacks real/report/index.html '<img'
[ "$(cd real/report && echo ./* ./*/*)" = './index.html ./notes.txt ./report-files ./report-files/mine.svg' ] ||
    fail "stale or lost files"
echo mine >index.html
exits 2 report real --out .
has output "index.html' is not a report"
has index.html '^mine$'

exits 2 report
exits 2 report nowhere
has output "no folder 'nowhere'"
exits 2 report good m
has output 'use --baseline'
exits 2 report good --baseline nowhere
exits 3 report good --out index.html/below

# Users' text stays text: in the page, in gnuplot and in a pasted command.
# shellcheck disable=SC2016
odd='<script>x</script>"'\''`touch ran`$(touch ran)%s%n&lt;'$'\n''`touch ran`'
field=\"${odd//\"/\"\"}\"
for night in 1 2; do
    run="h/${odd//\//}$night"$'\xff'
    mkdir -p "$run"
    printf '%s\n' key,value format,1 "started,2026-03-0${night}T02:00:00Z" "device,$field" "driver,${field%\"}$night\"" \
        "$field,$field" "check.command,touch ran" >"$run/run.csv"
    printf '%s\n' case,backend,variant,profile,mode,verdict,detail "$field,$field,$field,$field,$field,fail,$field" \
        $'a/type=\xc3(\x01,gpu,auto,,,pass,\xff' >"$run/check.csv"
    printf '%s\n' case,backend,variant,median_ns "$field,gpu,$field,${night}000" "$field,$field,$field,1000" >"$run/bench.csv"
    cp real/sweep.csv "$run"
done
exits 0 report h --out "|$odd"
lacks output 'Not drawn'
cp "|$odd/index.html" odd.html
[ "$(grep -o '<script' odd.html | wc -l)" = 1 ] || fail "a name became markup"
iconv -f UTF-8 -t UTF-8 odd.html >/dev/null || fail "the page is not UTF-8"
cvparity() { printf '%s|' "$@"; }
[ "$(eval "$(first_command odd.html ' check .*--modes')")" = \
    "check|$odd|--backend|PATH/TO/$odd.so|--variant|$odd|--profile|$odd|--modes|$odd|" ] || fail "the command changed a name"
if command -v gnuplot >/dev/null; then
    has "|$odd/report-files/history-0-1.svg" 'driver &lt;script'
    has "|$odd/report-files/sweep-0-1.svg" 'touch ran'
fi
[ -z "$(find . -name ran)" ] || fail "a name ran as a command"
