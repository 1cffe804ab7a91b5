# shellcheck shell=bash source=tests/cli/common.sh
# A time on a plug-in's device leaves the copies out, and no flaw of its clock makes a call seem shorter than it is.
. "$(dirname "$0")/common.sh"
simulated=$1
cp "$2" "$scratch/clock.so" # LD_PRELOAD takes no spaces

# takes FLAW SECONDS NOTE: the call takes 1,000 s, of which a sound clock reads 990.
takes() {
    LD_PRELOAD=$scratch/clock.so SIMULATED_FLAW=$1 exits 0 bench transpose/rows=9/cols=20 --backend "$simulated" --out "$1"
    awk -F, -v wanted="$2" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == "median_ns") column = i }
        $2 == "simulated" { found = $column / 1e9 }
        END { exit !(found >= wanted && found < wanted + 9) }' "$1/bench.csv" || fail "$1: $(cat "$1/bench.csv")"
    if [ -n "$3" ]; then has "$1/bench.csv" "$3"; else lacks "$1/bench.csv" 'the time i'; fi
}

takes sound 990 ''
has sound/run.csv "^bench.timing,.*device: the plug-in's clock"
takes no-clock 1000 ''
has no-clock/run.csv '^bench.timing,.*device: wall clock'
for flaw in microseconds picoseconds kernels-only no-stamps; do
    takes $flaw 1000 'failed to measure a known pause'
done
for flaw in half-the-work drowsy-then-half stamps-early not-a-number; do
    takes $flaw 1000 "did not bear out the device's"
done
for flaw in never-waits lazy-by-range; do
    takes $flaw 1000 'work that went on after'
done
