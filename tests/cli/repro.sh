#!/usr/bin/env bash
# A saved fault's program, built and run by the lines in fault.txt, fails with the faulty backend and passes with a
# healthy one.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"
library=$2 simulated=$3
# shellcheck disable=SC2016
spoilt='"$(touch injected)" `touch injected` */ ??/ é.so'
mkdir "${spoilt%/*}" -p
cp "$1" "$spoilt"
export SPOIL_MARKS=$scratch/marks XDG_CACHE_HOME=$PWD/cache OMP_NUM_THREADS=1

# found HOW RUN CASE...
found() {
    rm -rf "$SPOIL_MARKS" && mkdir "$SPOIL_MARKS"
    SPOIL=$1 exits 1 check "${@:3}" --backend "./$spoilt" --shrink 99 --repeats 0 --out "$2"
}

line() { sed -n "s/^$2: *//p" "$1/fault.txt"; }

# built FAULT [FLAGS]
built() { (cd "$1" && bash -c "$(line . build) ${2:-}") >output 2>&1 || fail "the program of $1 does not build"; }

# gives CODE PATTERN FAULT [COMMAND]
gives() {
    local code=0
    (cd "$3" && bash -c "${4:-$(line . run)}") >output 2>&1 || code=$?
    [ "$code" = "$1" ] || fail "the program of $3 exited with $code, not $1"
    has output "$2"
    [ ! -e "$3/injected" ] || fail "text was run as a command"
}

shapes=(
    knn/type=f32/norm=l2/len=5/nq=3/nt=9/k=2/images=3/mask=random/layout=roi # arrays behind the struct
    match_pairs/type=u8/norm=l1/len=4/n=5/m=5/images=3/layout=pitched        # a list of matrices
    radius/type=u8/norm=l1/len=4/nq=3/nt=9/layout=pitched                    # slots that are left unwritten
    set_to/type=s16/cn=3/rows=4/cols=5/mask=random/layout=roi_first          # an output with starting values
    sum/type=f32/cn=2/rows=5/cols=7                                          # a bound on the error
    pyramid_build/type=u8/cn=1/rows=16/cols=18/layers=3                      # an array of outputs
    filter2d/type=f32/cn=1/rows=6/cols=7/size=3/layout=strip                 # an operand that is a setting
    download/type=u16/cn=1/rows=3/cols=5                                     # an operand on the host
    surf/rows=48/cols=48                                                     # settings that no field names
)
found value wrong "${shapes[@]}"
saved=(wrong/faults/*)
((${#saved[@]} == ${#shapes[@]})) || fail "${#saved[@]} faults were saved"
for fault in "${saved[@]}"; do
    built "$fault" '-Wall -Wextra -Werror'
    SPOIL=value gives 1 'WRONG in the first call: the outputs are those of the saved fault' "$fault"
    gives 0 RIGHT "$fault"
    gives 0 RIGHT "$fault" "./repro $(printf %q "$library")"
done
has wrong/faults/1-*/kernels.txt '^The kernels are not known: .*on the host'
has wrong/faults/*-knn/case.h 'SET\(void \*, [0-9]+, args \+'

# The program allows what the judge does, and no more.
SPOIL=nudge gives 0 RIGHT wrong/faults/*-filter2d
SPOIL=nudge gives 1 'dst: row 0, column 0, channel 0 is' wrong/faults/*-download
SPOIL=stray gives 1 'written to at byte -1 from its start' wrong/faults/*-sum
gives 2 'cannot load' wrong/faults/*-sum './repro ./absent.so'

found crash crashed transpose/rows=3/cols=2 --bare
built crashed/faults/1-transpose
SPOIL=crash gives 139 '^transpose/' crashed/faults/1-transpose
gives 0 RIGHT crashed/faults/1-transpose

# A plug-in with devices of its own, of which the second is wrong.
export SIMULATED_DEVICES=2 SIMULATED_FLAWED=1
SIMULATED_FLAW=wrong exits 1 check transpose/rows=3/cols=2 --backend "$simulated" --device 1 --repeats 0 --out own
fault=own/faults/1-transpose
for fact in 'machine: +Simulated X1' 'card: +SIM-1' 'driver: +24.1.3' 'toolkit: +7.0'; do has $fault/fault.txt "^$fact\$"; done
has $fault/kernels.txt 'not known: the plug-in has a device of its own'
built $fault
SIMULATED_FLAW=wrong gives 1 WRONG $fault
gives 0 RIGHT $fault

# A source file's folder needs nothing else. Its second variant reads the poison behind a row, through scratch memory.
cat >mine.c <<'END'
#include <string.h>
int64_t cvp_scratch_copy_to(const cvp_copy_to_args *a) { return a->src.cols; }
cvp_status cvp_kernel_copy_to(const cvp_call *call, const cvp_copy_to_args *a) {
    memcpy(call->state, (const char *)a->src.data + SHIFT, (size_t)a->src.cols);
    memcpy(a->dst.data, call->state, (size_t)a->src.cols);
    return cvp_done();
}
END
exits 1 check copy_to/type=u8/cn=1/rows=1/cols=1 --backend mine.c --define SHIFT=0,1 --repeats 0 --out source
mv source/faults/1-copy_to moved
rm -r cache mine.c
built moved
gives 1 'those of the saved fault' moved
gives 0 RIGHT moved "./repro $(printf %q "$library")"
