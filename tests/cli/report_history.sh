# shellcheck shell=bash source=tests/cli/common.sh
# The report of a history: regressions, change points, devices and nights that broke off.
. "$(dirname "$0")/common.sh"

# night FOLDER DAY DEVICE DRIVER STEPPED_NS OTHER_NS [KEY,VALUE]
night() {
    mkdir -p "$1"
    printf '%s\n' key,value format,1 "started,2026-03-$2T02:00:00Z" "device,$3" "driver,$4" "${@:7}" >"$1/run.csv"
    local jitter=$((10#$2 * 37 % 11 * 10))
    printf '%s\n' case,backend,median_ns "stepped,gpu,$(($5 + jitter))" "other,gpu,$(($6 + jitter))" >"$1/bench.csv"
}

for day in {01..14}; do night "h/n$day" "$day" Big 570 10000 10000; done
exits 0 report h
page=h/.report/index.html
has $page '<h1><b class="good">Passed'
has $page 'No new regression'
has $page 'None was found in the last 14 runs'

# A step is still shown after the comparison has stopped seeing it. Another card's night is no baseline.
for day in {15..21}; do night "h/n$day" "$day" Big 580 13000 10000; done
night h/small 22 Small 580 90000 90000
night h/n23 23 Big 580 13000 10000
exits 0 report h
lacks output 'Left out'
has $page '<h1><b class="caution">Slowed down'
has $page 'Against run <strong>n21<'
has $page '<summary>stepped .*\+30%</strong> in run n15.*driver <code>570</code> → <code>580</code>'
has $page 'href="report-files/page-1.html">Small<'
has h/.report/report-files/page-1.html 'no earlier run to compare with'
if command -v gnuplot >/dev/null; then
    has $page '<summary>stepped .*<a href="report-files/history-0-1.svg"'
    has h/.report/report-files/history-0-1.svg '\+30%'
    lacks h/.report/report-files/history-0-2.svg '\+30%'
    has h/.report/report-files/history-0-2.svg 'driver 580'
fi
PATH=/nowhere exits 0 report h
has $page 'gnuplot is not installed'
has $page '\+30%'
lacks $page '<figure'

# A single run, against a history or a baseline. The history's small noise reveals what the assumed noise hides.
night new 24 Big 580 13000 12500
exits 0 report new --history h --noise 20
has new/report/index.html '<h1><b class="bad">Regressed'
has new/report/index.html '<summary>other .*"bad">slower</b>.*\+25%'
exits 0 report new --baseline h/n23 --noise 20
lacks new/report/index.html '"bad">slower'
exits 0 report new --baseline h/n23 --noise 1
has new/report/index.html '"bad">slower'
# Only a second measurement that is not slower clears a case.
night new/again 24 Big 580 13000 12500
exits 0 report new --history h
has new/report/index.html '"bad">slower'
night new/again 24 Big 580 13000 10000
exits 0 report new --history h
has new/report/index.html '<summary>other .*not when measured again.*"caution">unclear'
lacks new/report/index.html Regressed
exits 0 report h/n15 --history h --out old
has old/index.html 'Against run <strong>n14<'

# The last whole night does not pass for one that broke off after it.
rm -r h/n1[5-9] h/n2? h/small
night h/early 01 Big 570 10000 10000 finished,no
exits 0 report h
has $page '<h1><b class="good">Passed'
has $page '<dt>early</dt><dd>it is unfinished'
[ ! -e h/.report/report-files/page-1.html ] || fail "a page of a card that is gone"
night h/late 25 Big 570 10000 10000 finished,no
exits 0 report h
has $page '<h1><b class="caution">Out of date.*A later run, late,'

exits 2 report h --history h
mkdir empty
exits 2 report empty
has output 'holds no runs'
