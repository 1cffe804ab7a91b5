# shellcheck shell=bash source=tests/cli/pocl.sh
# The example's own kernel, checked and timed on a real OpenCL driver.
. "$(dirname "$0")/pocl.sh"
example=(--backend "$1")

# PoCL offers each device that this names.
export POCL_DEVICES='pthread basic'
exits 0 info "${example[@]}"
has output '^Device 1: .* \(a CPU\), driver [0-9]'
second=$(sed -n 's/^Device 1: \(.*\) (a CPU).*/\1/p' output)
exits 0 check transpose/type=f32/rows=9/cols=20 "${example[@]}" --device 1 --out second
grep -qF "device,$second" second/run.csv || fail "the run does not name $second"
unset POCL_DEVICES

exits 0 check transpose/type=f32/rows=0,1,37/cols=1,70/layout=contiguous,roi transpose/type=u8/cn=4/rows=9/cols=33/layout=roi \
    transpose/type=f32/rows=37/cols=70/drill=sequence,refusals,threads,repeats,refill "${example[@]}" --out run
lacks run/check.csv ',(unsupported|skipped),'
has output '^PASSED: .*no GPU'
exits 0 bench transpose/type=f32/rows=300/cols=300 "${example[@]}" --seconds 0.05 --out run
has run/bench.csv ',mine-opencl,auto,pass,[0-9]'
has run/run.csv "^bench.timing,.*the plug-in's clock"
