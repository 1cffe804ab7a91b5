#!/usr/bin/env bash
# A C file as a backend: verdicts, variants, the compiler's errors, scratch memory and the commands that repeat a fault.
# shellcheck source=tests/cli/source_common.sh
source "$(dirname "$0")/source_common.sh"
one=transpose/type=f32/cn=1/rows=37/cols=70
cp "$examples/transpose.c" mine.c

exits 0 check $one $one/drill=refusals,threads transpose/type=u8 --backend mine.c --define HEIGHT=8,64 --define WIDTH=4,16 \
    --out plain
has output '^15 passed, 0 failed, 5 unsupported'
has plain/check.csv ',mine\.c,HEIGHT=64\+WIDTH=4,.*pass'
has plain/check.csv 'only f32 with one channel'
exits 0 bench $one --backend ref --against mine.c --define WIDTH=4 --seconds 0.001
has output 'mine\.c'
exits 0 sweep --backend mine.c --fix type=f32,cn=1,rows=9,cols=9 --out unfiltered
has unfiltered/sweep.csv '^transpose/'
lacks unfiltered/sweep.csv '^flip/'
exits 0 soak $one --backend mine.c --minutes 0.002
printf '1.5,2\n3,4\n5,6\n' >matrix.csv
exits 0 run transpose src=matrix.csv type=f32 --backend mine.c --define WIDTH=1,2 --variant WIDTH=2 --out mine
exits 0 run transpose src=matrix.csv type=f32 --backend ref --out theirs
cmp mine/dst.npy theirs/dst.npy

# Only one variant is wrong, and only with the flag. The printed and the stored command both repeat it.
sed 's/x < left + WIDTH/x < left + WIDTH - (WIDTH == 16 \&\& SLIP)/' mine.c >wrong.c
exits 1 check $one --backend wrong.c --define WIDTH=4,16 --flags "-O1 '-DSLIP=(2 - 1)'" --out wrong
has output '^2 passed, 1 failed'
has output '^smallest: transpose/.*rows=1/cols=16'
cmp wrong.c wrong/faults/1-transpose/source.c
repeats wrong '^fail: .*WIDTH=16'

# A variant that does not compile is no pass, and does not stop the others.
exits 3 check $one --backend mine.c --define WIDTH=4,oops --out partly
has output 'error: .*oops'
has output '^mine\.c:17:'
has output 'the variant WIDTH=oops does not compile'
has partly/check.csv 'WIDTH=4,.*pass'
has partly/check.csv 'WIDTH=oops,.*skipped'
exits 3 verify partly
exits 3 bench $one --backend mine.c --define WIDTH=oops,4
exits 2 run transpose src=matrix.csv type=f32 --backend mine.c --define WIDTH=4,oops --variant WIDTH=oops
has output 'WIDTH=oops does not compile'
exits 2 check $one --backend mine.c --define WIDTH=oops --out never
has output "'mine.c' does not compile"
[ ! -e never ] || fail "a refused run made its folder"

exits 0 info --backend mine.c --define WIDHT=4,8 --define HEIGHT=4,8
has output 'WIDHT changes no code'
lacks output 'HEIGHT changes'
sed 's/cvp_kernel_transpose/cvp_kernel_transposed/' mine.c >misnamed.c
exits 2 info --backend misnamed.c
has output 'defines no .*cvp_kernel_ROUTINE'
sed 's/const cvp_transpose_args/const cvp_flip_args/' mine.c >mistyped.c
exits 2 info --backend mistyped.c
has output 'conflicting types'
exits 2 info --backend absent.c
has output 'absent\.c'
CC=no-such-compiler exits 2 info --backend mine.c
has output "cannot run the compiler 'no-such-compiler'"
exits 2 check $one --backend ref --define WIDTH=4
has output 'no source file'
exits 2 info --backend ref --flags --fast
has output 'no \.c or \.cu file'
# shellcheck disable=SC2016
exits 2 info --backend mine.c --flags '$(touch RAN)'
for slip in WIDTH WIDTH= 'WIDTH=4,' 'WIDTH=4;' 4=4 WIDTH=4,4; do
    exits 2 info --backend mine.c --define "$slip"
    has output '^cvparity: --define'
done

# Scratch memory follows the arguments, and does not start as zeros.
cat >scratch.c <<'END'
int64_t cvp_scratch_count_non_zero(const cvp_count_non_zero_args *a) { return 8 * a->src.rows; }
cvp_status cvp_kernel_count_non_zero(const cvp_call *call, const cvp_count_non_zero_args *a) {
    if (a->src.type != CVP_U8)
        return cvp_decline("only u8");
    int64_t *of_row = call->state, total = 0;
    for (int64_t y = 0; y < a->src.rows; y++) {
        of_row[y] *= KEEPS;
        for (int64_t x = 0; x < a->src.cols; x++)
            of_row[y] += CVP_ROW(uint8_t, a->src, y)[x] != 0;
        total += of_row[y];
    }
    *CVP_ROW(int64_t, a->count, 0) = total;
    return cvp_done();
}
END
counted=count_non_zero/type=u8/rows=300/cols=9
exits 0 check $counted/drill=sequence,threads,refusals --backend scratch.c --define KEEPS=0
exits 1 check $counted --backend scratch.c --define KEEPS=1 --shrink 0
lacks output 'repeated call'

# A write just outside it fails, though the result is right.
sed 's/total += of_row.y.;/&((char *)of_row)[AT] = 0;/' scratch.c >overrun.c
exits 1 check $counted --backend overrun.c --define KEEPS=0 --define AT=0,2399,2400,-1 --shrink 0
has output '^3 passed, 2 failed'
has output 'scratch memory: byte 2400 was written, outside the 2400 asked for'
has output 'scratch memory: byte -1 was written'
exits 1 soak $counted --backend overrun.c --define KEEPS=0 --define AT=2400 --minutes 0.002
sed 's/a->src.type != CVP_U8/& || AT == 1/' overrun.c >passed_on.c
printf 'routine,variant\ncount_non_zero,KEEPS=0+AT=1\ncount_non_zero,KEEPS=0+AT=2400\n' >passed_on.csv
exits 1 bench $counted --backend passed_on.c --define KEEPS=0 --define AT=0,1,2400 --table passed_on.csv --seconds 0.001
has output 'scratch memory: byte 2400'

# A decline excuses no stray write, and its reason stays one line.
cat >declines.c <<'END'
int64_t cvp_scratch_transpose(const cvp_transpose_args *a) { return 8; }
cvp_status cvp_kernel_transpose(const cvp_call *call, const cvp_transpose_args *a) {
    char *const places[] = {a->dst.data, a->src.data, (char *)a->dst.data - 1, (char *)call->state + 8};
    *places[AT] = (char)~*places[AT];
    return cvp_decline("a tail\n::error::\033[2J");
}
END
exits 1 check $one --backend declines.c --define AT=0,1,2,3 --shrink 0
has output '^0 passed, 3 failed, 2 unsupported'
has output 'src: is an input, and was changed .* then declined: a tail\?::error::\?\[2J$'
has output 'dst: written to 1 bytes before its start'
has output 'scratch memory: byte 8'
printf '1,2\n3,4.5\n' >square.csv
for at in 1 3; do
    exits 1 soak $one --backend declines.c --define AT=$at --minutes 0.002
    exits 1 run transpose src=square.csv type=f32 --backend declines.c --define AT=$at
done

# Nor does it in a drill's other calls, or for the repeat of a call that was taken.
sed 's/^    for (int64_t top/    if (a->src.cols > 70)\n        return ((char *)a->dst.data)[-1] ^= 1, cvp_decline("wide");\n&/' \
    mine.c >wide.c
exits 1 check $one/drill=none,sequence,threads --backend wide.c --shrink 0
has output '^1 passed, 2 failed'
exits 1 check transpose/type=f32/rows=1/cols=71 --backend wide.c --out harmed
(cd harmed/faults/1-transpose && cc -I. -o repro repro.c -ldl && { ./repro ./kernel.so || [ $? = 1 ]; }) >output
has output 'dst: written to at byte -1'
sed 's/^    for (int64_t top/    static int calls;\n    if (calls++ % 2)\n        return cvp_decline("busy");\n&/' mine.c >busy.c
exits 1 check $one --backend busy.c --shrink 0
has output 'accepted once, and then declined: busy'

# A routine that only a later variant defines is tested too.
printf '#if FLIP\ncvp_status cvp_kernel_flip(const cvp_call *c, const cvp_flip_args *a) { return cvp_done(); }\n#endif\n' |
    cat mine.c - >later.c
exits 1 check $one flip/rows=8/cols=8 --backend later.c --define FLIP=0,1 --shrink 0
has output '^fail: flip/.*FLIP=1'

# Slips that would otherwise pass.
sed 's/return cvp_done();//' scratch.c >no_return.c
exits 2 check $counted --backend no_return.c --define KEEPS=0
has output 'return-type'
echo 'cvp_status cvp_kernel_flipp(const cvp_call *call, const cvp_flip_args *a) { return cvp_done(); }' >>scratch.c
exits 0 info --backend scratch.c --define KEEPS=0
has output "cvp_kernel_flipp in 'scratch.c' is left out: .*did you mean 'flip'"
[ ! -e RAN ] || fail "text was run as a command"
[ -z "$(ls -A "$TMPDIR")" ] || fail "temporary files are left"
