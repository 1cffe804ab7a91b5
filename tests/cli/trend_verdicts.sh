#!/usr/bin/env bash
# Verdicts over time on one card: what stands, what clears it, and what is no loss.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# night 'CASE[:VERDICT[:MODE[:PROFILE[:VARIANT]]]]...' [KEY,VALUE...]: the next run of the history `h`.
night() {
    local row id verdict mode profile variant
    day=$((day + 1))
    mkdir -p "h/n$day"
    printf 'key,value\nformat,1\nstarted,2026-01-%02dT02:00:00Z\ndevice,Card\n' "$day" >"h/n$day/run.csv"
    printf '%s\n' "${@:2}" >>"h/n$day/run.csv"
    echo case,backend,verdict,mode,profile,variant >"h/n$day/check.csv"
    for row in $1; do
        IFS=: read -r id verdict mode profile variant <<<"$row"
        echo "$id,gpu,${verdict:-pass},${mode:-default},${profile:-strict},${variant:-auto}" >>"h/n$day/check.csv"
    done
}
anew() { rm -rf h && day=0; }
accept() { printf '%s\n' case,until,reason,card "$@" >h/accepted.csv; }

# says CODE PATTERN
says() {
    exits "$1" trend h
    has output "$2"
}

anew
night 'a b' driver,580 commit,1111111
night 'a b:fail' driver,590 commit,abcdef0-dirty
night 'a b:crash' driver,590
says 1 '^1 case failing since n2 '
has output 'driver changed: 580 -> 590'
exits 0 trend h a
exits 1 trend h b
exits 0 report h --commit-url 'https://example.org/"c/'
has h/.report/index.html '<a href="https://example.org/&#34;c/abcdef0">abcdef0-dirty</a>'
exits 2 report h --commit-url 'javascript:alert(1)//'
accept 'b,2026-12-31,Only a waiver excuses the newest run,'
says 1 failing
rm h/accepted.csv
night 'a b:waived' driver,590
says 0 '^1 case accepted, from n2 '
night 'a b' driver,591
says 0 '^1 case fixed in n5 '
has output 'driver changed: 590 -> 591'

# A fault that comes back is flaky until seven runs have gone without it.
night 'a b:fail'
for _ in {1..6}; do night 'a b'; done
says 1 '^1 case flaky since n2 '
night 'a b'
says 0 'fixed in n7 '

# Only a pass in the same mode and variant, under as strict a profile and tolerance, clears a fault.
for other in b b::graph:portable:x b::graph:strict:y b:skipped:graph:strict:x; do
    anew
    night 'a b:fail:graph:strict:x'
    night "a a::graph $other"
    says 1 '^1 case not run again after failing from n1 '
done
night 'a a::graph b::graph:strict:x' check.tolerance,0.1
says 1 '^verdicts FAILED: 1 not rerun, 1 lost$'
night 'a a::graph b::graph:strict:y' 'check.variants,*'
says 0 'fixed in n4'

# Lost cases, modes and profiles stand until they return or are accepted, and accepting covers nothing later.
anew
night 'a a::graph b c'
night 'a:pass:default:portable b:unsupported'
exits 1 compare h/n1 h/n2 --csv
has output '^mode=graph,gpu,missing'
has output '^profile=strict,gpu,missing'
night 'a:pass:default:portable b:unsupported'
says 1 '^2 cases not tested since n2 '
has output '^2 settings not tested since n2 '
exits 1 compare h/n2 h/n3 --history h
exits 0 export h/n3 --format markdown --history h
has output '^### cvparity FAILED: 4 lost'
exits 0 report h
has h/.report/index.html '<h1><b class="bad">Coverage lost'
accept '*,2026-01-01,Too early,' '*,2026-01-02,Another card,GPU-*'
says 1 '4 lost'
accept '*,2026-01-02,Agreed,'
says 0 'Agreed'
night 'b'
says 1 '^verdicts FAILED: 1 lost$'
night 'a b'
says 0 'tested again in n5'
accept 'a,1/2/26,Local date,'
says 2 "accepted.csv', line 2: until is '1/2/26'"
echo case,until,reason,cards >h/accepted.csv
says 2 "unknown column 'cards'"

# So does a whole command, from its third night on.
anew
night a
for _ in 1 2 3; do
    exits 0 trend h
    night ''
    rm "h/n$day/check.csv"
    printf '%s\n' case,backend,median_ns a,gpu,5 >"h/n$day/bench.csv"
done
says 1 '^  command=check '

# A new release draws other cases, and a new backend is fitted with others. Fewer cases, or other filters, are a loss.
call='check.command,cvparity check knn --level quick --out'
for change in version,2 'check.backends,gpu 2'; do
    anew
    night 'knn/1 knn/2 knn/3' "$call n1"
    night 'knn/1 knn/4 knn/5' "$call n2" "$change"
    says 0 PASSED
    exits 0 compare h/n1 h/n2
done
night 'knn/1 knn/6 knn/7' "$call n3" "$change"
says 1 '2 lost'
for loss in "knn/1,$call x" "knn/1 knn/2,${call/quick/full} x" "knn/1 knn/2,${call/knn/knn/k=2} x"; do
    anew
    night 'knn/1 knn/2 knn/3' "$call n1"
    night "${loss%%,*}" "${loss#*,}" version,2
    says 1 'not tested since n2'
    exits 1 compare h/n1 h/n2
done

# Fresh cases are no loss, but one that failed is not fixed by being left out.
anew
night 'a fresh/1' check.planned_hash,ab
night 'a fresh/2:fail' check.planned_hash,ab
night 'a fresh/3' check.planned_hash,ab
says 1 '^1 case not run again after failing from n2 .*the first run to test this'
has output '^verdicts FAILED: 1 not rerun$'
exits 1 compare h/n2 h/n3
has output 'it failed, and was not checked again'
accept 'fresh/2,2026-01-02,Reported,'
says 0 Reported

# The newest real run is verified whole, though its check.csv claims to repeat the one before.
anew
for run in 1 2 3; do exits 0 check sum/type=u8/rows=3/cols=5,6 --backend ref --out h/$run; done
says 0 PASSED
sed -i '$d' h/3/check.csv
says 3 '^incomplete .*not as it was written'
