# shellcheck shell=bash source=tests/cli/common.sh
# A plug-in's own devices are named, chosen, guarded and waived as CUDA cards are.
. "$(dirname "$0")/common.sh"
simulated=(--backend "$1") one=transpose/rows=9/cols=20
export SIMULATED_DEVICES=3

exits 0 info "${simulated[@]}" --require-gpu
has output '^Device 2: +Simulated X1, driver 24\.1\.3, toolkit 7\.0, SIM-2$'

exits 0 check "$one/layout=contiguous,pitched,roi/drill=none,sequence,refusals,threads,repeats,refill" \
    transpose/rows=0/cols=5 "${simulated[@]}" --device 2 --jobs 2 --out third
lacks third/check.csv ',(unsupported|skipped),'
for fact in 'device,Simulated X1' driver,24.1.3 toolkit,7.0 uuid,SIM-2 check.memory,own-device; do
    has third/run.csv "^$fact"$'\r?$'
done
has output 'PASSED.* on a GPU'
exits 0 bench "$one" "${simulated[@]}" --device 2 --seconds 0.01 --out third
exits 0 verify third
exits 0 report third --out site
has site/index.html 'Simulated X1'
lacks site/index.html 'GPU not tested'

SIMULATED_MEMORY=host exits 0 check "$one/drill=none,threads" "${simulated[@]}" --device 1 --out on_host
has on_host/run.csv '^uuid,SIM-1'
has output 'PASSED.* on a GPU'

# It can conform, though the list has a drill that needs a CUDA stream.
printf '%s\n' "$one" "$one/drill=late" >list.txt
for memory in device host; do
    SIMULATED_MEMORY=$memory exits 0 check --must-pass list.txt "${simulated[@]}" --out "listed-$memory"
    has "listed-$memory/verdict.txt" '^CONFORMANT$'
done

# A driver that runs on the processor is named, and is no GPU.
SIMULATED_KIND=cpu exits 0 check "$one" "${simulated[@]}" --out cpu
has cpu/run.csv '^device,Simulated X1'
has output 'PASSED.* no GPU'
SIMULATED_KIND=cpu exits 77 info "${simulated[@]}" --require-gpu
SIMULATED_FLAW=kindless exits 2 check "$one" "${simulated[@]}" --out kindless
has output 'its facts need .*kind'

exits 77 check "$one" "${simulated[@]}" --device 3 --out absent
has output 'there is no device 3: the plug-in finds 3'
SIMULATED_DEVICES=0 exits 77 check "$one" "${simulated[@]}" --out none
SIMULATED_DEVICES=0 exits 77 info "${simulated[@]}" --require-gpu
exits 2 check "$one" "${simulated[@]}" --modes graph --out modes
has output 'has a device of its own'
SIMULATED_FLAW=nameless exits 2 check "$one" "${simulated[@]}" --out nameless
has output 'does not name device 0'
SIMULATED_FLAW=unreadable exits 2 check "$one" "${simulated[@]}" --out unreadable
has output 'cvp_device_entry needs .*read'
SIMULATED_FLAW=full exits 3 check "$one" "${simulated[@]}" --out full
has full/check.csv ',skipped,.*the device is full'

# Guard bands lie on the device, and its memory cannot be read on the host.
SIMULATED_FLAW=underruns exits 1 check "$one" "${simulated[@]}" --shrink 0 --out underruns
has underruns/check.csv ',fail,.*dst: .*before'
SIMULATED_FLAW=reads-on-host exits 1 check "$one" "${simulated[@]}" --shrink 0 --out reads
has reads/check.csv ',crash,'

export SIMULATED_FLAW=wrong SIMULATED_FLAWED=1
exits 0 check "$one" "${simulated[@]}" --out healthy
printf '%s\n' case,backend,device,first_driver,last_driver,reason 'transpose,simulated,Simulated*,,24.1,known' >waivers.csv
flawed=("$one" transpose/rows=0/cols=5 "${simulated[@]}" --device 1 --shrink 0 --waivers waivers.csv)
exits 0 check "${flawed[@]}" --out waived
has waived/check.csv ',waived,'
SIMULATED_DRIVER=24.2 exits 1 check "${flawed[@]}" --out later
SIMULATED_DRIVER=v1.r44p0 exits 1 check "${flawed[@]}" --out unnumbered
