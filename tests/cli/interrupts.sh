# shellcheck shell=bash source=tests/cli/common.sh
# A signal ends a run in good order, even while its worker hangs: rows so far, marked unfinished, and nothing left over.
. "$(dirname "$0")/common.sh"
series=knn/type=u8/norm=l1/nq=2/nt=4/len=8..12
stalling=(--backend "$1" --timeout 1000)
set -m # as at a terminal, each command has a process group
touch output

# Gives up only if the command has ended; a hang is left to the test's own limit.
await() {
    until "$@"; do
        kill -0 "$parent" 2>/dev/null || fail "the command ended before: $*"
        sleep 0.01
    done
}

# stalled ARGUMENT...: sets `parent` and `worker` once the plug-in hangs.
stalled() {
    rm -f mark
    STALL_MARK=mark env --default-signal "${ignoring[@]}" "$CVPARITY" "$@" "${stalling[@]}" >output 2>&1 &
    parent=$!
    await test -s mark
    worker=$(<mark)
}
ignoring=()

# ends CODE CAUSE
ends() {
    local code=0
    wait "$parent" || code=$?
    [ "$code" = "$1" ] || fail "$2 gave exit code $code, not $1"
    has output "interrupted by $2"
    lacks output '^crash:|died'
    [ ! -e "/proc/$worker" ] || fail "the worker outlived $2"
    [ -z "$(find . -name '*.partial')" ] || fail "$2 left a partial file"
}

# holds FOLDER TABLE ROWS
holds() {
    has "$1/run.csv" '^finished,no'
    [ "$(grep -c '^knn/' "$1/$2.csv")" = "$3" ] || fail "$1/$2.csv should have $3 rows: $(cat "$1/$2.csv")"
}

stalled check "$series" --junit junit.xml --out checked
kill -INT -- "-$parent"
ends 3 Ctrl-C
has output '^3 of 5 cases'
holds checked check 3
has checked/verdict.txt INCOMPLETE
has junit.xml 'interrupted by Ctrl-C'

echo "$series" >list.txt
stalled check --must-pass list.txt --out unproven
kill -INT "$parent"
ends 3 Ctrl-C
has unproven/verdict.txt '3 passed, 0 waived, 0 failed, skipped or unsupported, 2 not reached'
has unproven/verdict.txt '^NOT CONFORMANT: the run is unfinished'

# A scheduler signals the worker too, and perhaps first.
stalled bench "$series" --seconds 0.001 --out timed
kill -TERM "$worker" "$parent"
ends 3 SIGTERM
holds timed bench 3
for run in checked timed; do
    exits 0 report "$run"
    exits 0 export "$run" --format markdown
    exits 3 compare "$run" "$run"
    has output 'is unfinished'
done

stalled sweep "$series" --out swept
kill -HUP "$parent"
ends 3 SIGHUP
holds swept sweep 3
exits 0 sweep "$series" --out swept "${stalling[@]}"
has output '^Resuming: 2 of 5'

# Ctrl-C while gnuplot draws, with a page half written.
mkdir tools
# shellcheck disable=SC2016
printf '%s\n' '#!/bin/sh' 'kill -INT $PPID $$' >tools/gnuplot
chmod +x tools/gnuplot
mkdir nights
for night in 1 2; do exits 0 bench "$series" --backend ref --seconds 0.001 --out "nights/$night"; done
PATH=$PWD/tools:$PATH env --default-signal "$CVPARITY" report nights --out site >output 2>&1 &
code=0
wait $! || code=$?
[ $code = 3 ] || fail "Ctrl-C gave report the exit code $code"
has output 'interrupted; the report .* may lack plots'
has site/index.html '</html>'
[ -z "$(find site -name '*.partial')" ] || fail "report left a partial file"

stalled audit --steps "$series" --seconds 0.001 --out audited
kill -INT "$parent"
ends 3 Ctrl-C
holds audited steps 2

stalled soak "${series/8..12/11}" --out soaked
kill -TERM -- "-$parent"
ends 3 SIGTERM
holds soaked soak 0

STALL_AT_LOAD=1 stalled check "$series" --out unloaded
kill -INT "$parent"
ends 3 Ctrl-C
[ ! -e unloaded ] || fail "a run that never began left a folder"

# As under nohup. Signals come in the order sent, and the first one noted would be named.
ignoring=(--ignore-signal=HUP)
stalled check "$series" --out kept
kill -HUP "$parent"
kill -TERM "$parent"
ends 3 SIGTERM
ignoring=()

has_worker() {
    worker=$(cut -d ' ' -f 1 "/proc/$parent/task/$parent/children")
    [ -n "$worker" ] && grep -qs -e --worker "/proc/$worker/cmdline"
}
env --default-signal "$CVPARITY" selftest >output 2>&1 &
parent=$!
await has_worker
kill -INT -- "-$parent"
ends 3 Ctrl-C
lacks output 'faults caught|ESCAPED'

# Nobody may be there to reap the orphan, so a zombie counts as gone.
stalled check "$series" --out killed
kill -KILL "$parent"
wait "$parent" 2>/dev/null || true
while grep -qs '^State:[[:space:]]*[^Z[:space:]]' "/proc/$worker/status"; do sleep 0.01; done
holds killed check 3

# The reader has gone before the first write, and the printed faults overflow the buffer long before the last case.
exec {closed}> >(:)
wait $!
code=0
env --default-signal "$CVPARITY" check "${series/8..12/1..200}" --backend "$UNRULY" --variant idle --out piped \
    1>&"$closed" 2>output || code=$?
[ $code = 1 ] || fail "faults and a closed pipe gave exit code $code"
has output 'interrupted by a closed pipe'
has piped/run.csv '^finished,no'
has piped/verdict.txt FAILED
