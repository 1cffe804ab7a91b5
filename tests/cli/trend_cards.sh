#!/usr/bin/env bash
# A history of several cards: each is followed by itself, and the worst decides.
# shellcheck source=tests/cli/made_runs.sh
source "$(dirname "$0")/made_runs.sh"
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# card_run FOLDER DAY VERDICT NS [KEY,VALUE...]
card_run() {
    medians sum/n={1..9}"=$4" | made_run "$1" "$2" device,Model "${@:5}"
    printf '%s\n' case,backend,verdict sum/n=0,gpu,pass "knn/k=2,gpu,$3" >"$1/check.csv"
}

# Card 3 fails from the third night, and card 6 is slow. Release 1.0 tells them apart only by --device.
for mark in 'uuid,GPU-' 'check.command,cvparity check --device '; do
    rm -rf h
    for day in 1 2 3 4; do
        for card in {1..8}; do
            verdict=pass
            ((card != 3 || day < 3)) || verdict=fail
            card_run "h/d$day-$card" $day $verdict $((card == 6 ? 1150 : 1000 + card)) "$mark$card" driver,$((day < 3 ? 580 : 590))
        done
    done
    exits 1 trend h
    has output '^1 case failing since d3-3 .* on Model \((GPU-|device )3\)'
    has output 'driver changed: 580 -> 590'
    has output '^passed +Model \((GPU-|device )6\): routine sum is 15% slower than on the other cards'
    [ "$(grep -c 'other cards' output)" = 1 ] || fail "a sound card is called slow"
    has output '^verdicts FAILED: 1 failing, on 1 of 8 cards$'
    lacks output 'flaky|fixed'
done
exits 0 report h
has h/.report/index.html '<h1><b class="bad">Failed</b> <small>on Model \(device 3\)'
has h/.report/index.html 'A slow card:</strong> on Model \(device 6\)'
[ "$(grep -o 'class="strip"' h/.report/index.html | wc -l)" = 8 ] || fail "each card has a strip"
exits 0 export h --format markdown
has output '^### cvparity FAILED: 1 failing, on 1 of 8 cards'
has output 'device 3.*failed'
exits 0 compare h/d3-1 h/d4-1 --history h
exits 1 compare h/d3-3 h/d4-3 --history h

# A card whose night broke off is not hidden either.
rm -r h/d[34]-3
card_run h/d4-3 4 pass 1000 "${mark}3" finished,no
exits 3 trend h
has output '^incomplete Model \(device 3\): a later run is unfinished'
exits 0 report h
has h/.report/index.html '<h1><b class="caution">Out of date'

# Runs without a UUID, and a rented card each night, make one record. Another card's pass clears no fault.
for day in {1..12}; do
    marks=()
    ((day < 4)) || marks=("uuid,GPU-$day" "check.host,node$day")
    card_run "rented/$day" "$day" pass $((day < 7 ? 1000 : 1300)) "${marks[@]}"
done
exits 1 trend rented
has output '^runs: 12, series: 9, changes: 9,'
card_run rented/13 13 fail 1300 uuid,GPU-13
card_run rented/14 14 pass 1300 uuid,GPU-14
exits 1 trend rented
has output '^verdicts FAILED: 1 not rerun$'
card_run rented/15 15 pass 1300 uuid,GPU-13
exits 1 trend rented
has output '^1 case fixed in 15 '
