#!/usr/bin/env bash
# Thirty real nights, of which the 18th brings a new version of the plug-in, two slower cases and three failures.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tests/cli/steered.sh
source "$here/steered.sh"

for night in {01..30}; do
    orders=(STEER_VERSION=580.1) wanted=0
    ((10#$night < 18)) || orders=(STEER_VERSION=590.2 STEER_SLOW=12 STEER_WRONG=567) wanted=1
    for command in check bench; do
        code=0
        env "${steering[@]}" "${orders[@]}" "$CVPARITY" $command knn/nq=4/nt=4/len=1,2,3,4,5,6,7,8 --backend "$steered" \
            --out "nights/night-$night" >output 2>&1 || code=$?
        ((code == wanted)) || fail "$command exited with $code on night $night"
    done
done

exits 1 trend nights --out verdicts
sed -n '/^3 cases failing since night-18 /,/^$/p' output >failing
has failing 'backends changed: steered 580.1 -> steered 590.2'
[ "$(grep -o 'len=[0-9]' failing | sort -u | xargs)" = 'len=5 len=6 len=7' ] || fail "other cases are failing"
[ "$(grep -c ',steered,night-18,' verdicts/trend.csv)" = 2 ] || fail "two cases slowed down"
has output '^verdicts FAILED: 3 failing$'
has verdicts/troubles.csv 'len=5/.*,steered,failing,night-18,night-30,,'

exits 1 compare nights/night-29 nights/night-30 --history nights
has output '^3 cases failing since night-18 '
has output '^3 failing, 5 same$'
exits 0 compare nights/night-16 nights/night-17 --history nights
exits 0 export nights/night-30 --format markdown --history nights
has output '3 cases failing since\*\* .night-18.*steered 580.1. → .steered 590.2'

exits 0 report nights --out site
lacks site/index.html 'No new regression'
has site/report-files/night-18.html 'Began to fail.*len=5'
has site/report-files/night-18.html 'Became slower.*len=[12]'
lacks site/report-files/night-19.html 'Began to fail'
has site/report-files/night-25.html '"bad">failed'
has site/report-files/night-10.html '"good">passed'

# The rest is what a reader sees and does.
command -v chromium >/dev/null || exit 77
cp "$here/report_browser.html" site/test.html
HOME=$scratch timeout 200 chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
    --disable-component-update --no-first-run --allow-file-access-from-files --user-data-dir="$scratch/profile" \
    --window-size=1400,1000 --virtual-time-budget=60000 --dump-dom "$PWD/site/test.html" >output 2>browser.log ||
    fail "Chromium broke off: $(tail -n 5 browser.log)"
has output '<output>all [0-9]+ hold</output>'
