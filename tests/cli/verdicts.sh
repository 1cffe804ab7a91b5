# shellcheck shell=bash source=tests/cli/common.sh
# Whatever a backend does becomes its verdict, and the run goes on.
. "$(dirname "$0")/common.sh"
export ASAN_OPTIONS=handle_segv=0
ulimit -c 0
small=knn/type=f32/norm=l2/len=8/nq=5/nt=9/k=2
cp "$UNRULY" "my plug.so"

exits 1 check "$small" --backend "my plug.so" --timeout 3 --junit junit.xml --out r
has r/check.csv ',auto,.*,pass,'
has r/check.csv ',segv,.*,crash,.*signal 11'
has r/check.csv ',exit,.*,crash,.*exited with code 0'
has r/check.csv ',hang,.*,timeout,'
has r/check.csv ',idle,.*,fail,.*nothing was written to index'
has r/check.csv ',overrun,.*,fail,.*index: written to 1 bytes past its end'
has r/check.csv ',scribble,.*,fail,.*query: is an input'
has r/check.csv ',wrong,.*,fail,.*query 0'
has r/check.csv ',flaky,.*,fail,.*bits changed'
has r/check.csv ',refuses,.*,fail,.*not today'
has r/check.csv ',declines,.*,unsupported,'
has r/check.csv ',good .*,pass,'
has r/run.csv '^finished,yes'
has junit.xml 'tests="11" failures="6" errors="3" skipped="1"'
"$CVPARITY" export r --format junit-all >all.xml
has all.xml 'good .&#60;&#38;&#62;'

# The printed command repeats the failure.
has output 'error .*, bound '
repeat=$(sed -n 's/^  repeat: \(.*--variant wrong.*\)/\1/p' output)
bash -c "$repeat" >output && fail "'$repeat' passed"
has output '^0 passed, 1 failed'

# Other people's code need not repeat its bits.
exits 0 check "$small" --backend "$UNRULY" --variant flaky --profile portable

# Only bare buffers show an over-read.
exits 0 check "$small" --backend "$UNRULY" --variant overread
exits 1 check "$small" --backend "$UNRULY" --variant overread --bare
has output '^crash.*overread'
exits 1 check "$small" --backend "$UNRULY" --variant scribble --bare

# A backend that is right only at first gets no figure, and cannot win.
exits 1 bench "$small" --backend "$UNRULY" --variant tires --against ref --seconds 0.01 --out b
has b/bench.csv ',tires,fail,,.*on a repeated call'
has b/bench.csv ',ref,auto,pass,[0-9]+,'
lacks b/samples.csv tires
exits 1 sweep "$small" "${small/len=8/len=9,10}" --backend "$UNRULY" --variant '[gw]*' --out s
has output '^ +8  good '
lacks output '^ +8 .*wrong'
if command -v gnuplot >/dev/null; then has s/time-by-len.svg 'good `&lt;&amp;'; fi

# Nothing checked is not a success, and neither is a skip.
exits 3 check match/nq=1 --backend "$UNRULY"
has output 'nothing was checked'
exits 3 check "$small" knn/len=8192/nq=2000000000 --backend ref
has output '^skipped.*'
has output 'the case needs .* GB'
