# shellcheck shell=bash source=tests/cli/common.sh
# On a card: the modes take effect, and a soak reads the card's gauges and heeds its ECC counts.
. "$(dirname "$0")/common.sh"
need_backend gpu
id=copy_to/type=u8/cn=1/rows=61/cols=64/mask=random

exits 0 check "$id" --modes all --out all
has all/check.csv ',stream-ordered,pass,'
has all/check.csv ',small-device,pass,'
exits 0 check cascade_detect/cascade=large/rows=180/cols=260 --modes small-device --out small
lacks small/check.csv ',unsupported,'

CUDA_LAUNCH_BLOCKING=1 exits 0 bench "$id" --out blocking
has output '^Launches are serialised'
has blocking/run.csv 'not held because launches are serialised'
exits 0 bench "$id" --out held
lacks held/run.csv 'serialised'
echo "$id/drill=late" >late.txt
CUDA_LAUNCH_BLOCKING=1 exits 3 check --cases late.txt --out vacuous
CUDA_LAUNCH_BLOCKING=1 exits 0 check --must-pass late.txt --out late

# The driver's cache shows whether its compiler ran.
has_compiled() {
    [ -d "$1" ] && [ -n "$(find "$1" -type f ! -name index -size +0)" ]
}
CUDA_CACHE_PATH=$scratch/ptx CUDA_DISABLE_PTX_JIT=1 exits 0 check "$id" --modes ptx --out d
has_compiled "$scratch/ptx" || fail "the driver compiled nothing in mode ptx"
CUDA_CACHE_PATH=$scratch/machine CUDA_FORCE_PTX_JIT=1 exits 0 check "$id" --modes machine-code --out d
if has_compiled "$scratch/machine"; then fail "the driver compiled PTX in mode machine-code"; fi

exits 0 soak --minutes 0.05 --seed 1 --out soak
has output '^mismatches +0$'
has output '^temperature +[0-9]+ to'
LD_LIBRARY_PATH=$1:${LD_LIBRARY_PATH:-} exits 1 soak "$id" --minutes 0.001 --out soak
has output 'reported uncorrected ECC errors'
