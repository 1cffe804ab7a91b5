# shellcheck shell=bash source=tests/cli/common.sh
# A soak catches a fault in one call of thousands, and a mode that cannot apply is refused.
. "$(dirname "$0")/common.sh"
fading=$1
id=knn/type=f32/norm=l2/len=4/nq=2/nt=3/k=2
export OMP_NUM_THREADS=1

# reaches VERDICT VARIANT OPTION...: soaks for longer and longer, since only a fast machine gets to the faulty call at once.
reaches() {
    local verdict=$1 variant=$2 minutes
    shift 2
    for minutes in 0.001 0.004 0.016 0.064; do
        "$CVPARITY" soak "$id" --backend "$fading" --variant "$variant" --minutes $minutes --out d "$@" >output 2>&1 && continue
        [ $? = 1 ] || fail "$variant: the exit code is not 1"
        has d/soak.csv "^$id,fading,$variant,[a-z]+,default,$verdict,"
        return
    done
    fail "$variant was not caught"
}

reaches fail flips
has output "^fail: $id \(fading, flips\)"
has output 'index: repeat 2000 differs from the judged call in 1 byte, the last at row 1, column 1 \(bits 0x10\)'
has output "repeat: .* soak $id --backend .* --variant flips --minutes"
has output '^mismatches +[1-9]'
reaches fail flips --profile portable
has output 'on a repeat; the first call was right'
reaches fail drifts
exits 0 soak "$id" --backend "$fading" --variant drifts --profile portable --minutes 0.002 --out d
reaches fail idles
reaches fail overruns
has output 'outside the matrix.*written to 1 bytes before its start'
reaches fail scribbles
reaches fail declines
reaches crash dies

# A result that is kept gives the same bits for ever, and is no pass.
for fault in kept in-prepare; do
    exits 1 soak count_non_zero/rows=20/cols=30 --backend planted:count_non_zero-$fault --minutes 0.001 --out d
    has output 'on other data in the same buffers; the first call was right'
done

# Fresh cases follow from the seed, which is recorded, and keep to the routines that the backend has.
exits 0 soak 'knn/*/nq=1/*' 'su[m]*' --backend "$fading" --minutes 0.001 --out first
has output '^mismatches +0$'
has output '^No telemetry.*uses no card'
has first/run.csv '^finished,yes'
has first/telemetry.csv '^20.*Z,0,,,,,,,,$'
seed=$(sed -n 's/^seed,//p' first/run.csv)
has output "seed $seed$"
exits 0 soak 'knn/*/nq=1/*' 'su[m]*' --backend "$fading" --minutes 0.001 --out again --seed "$seed"
has first/soak.csv '^knn/.*/seed=[0-9]+,fading,auto,strict,default,pass'
[ "$(sed -n 2p first/soak.csv)" = "$(sed -n 2p again/soak.csv)" ] || fail "seed $seed gave another case"

exits 2 soak sum --backend "$fading"
has output 'fading has none of the chosen routines'
exits 2 soak nothing --backend ref
exits 2 soak --backend ref --minutes 0
exits 3 soak "$id" --backend "$UNRULY" --variant declines --minutes 0.001 --out d
has output 'nothing was checked'

exits 0 info
has output '^  per-thread-stream +the per-thread'
exits 2 check "$id" --backend ref --modes graph
has output 'mode graph: it is for device backends'
