#!/usr/bin/env bash
# Compiled kernels are reused exactly when nothing that decides them has changed.
# shellcheck source=tests/cli/source_common.sh
source "$(dirname "$0")/source_common.sh"
one=transpose/type=f32/cn=1/rows=5/cols=70

cat >"$scratch/counting-cc" <<END
#!/usr/bin/env bash
[[ \$* != *-shared* ]] || echo >>$scratch/compiled
exec cc "\$@"
END
chmod +x "$scratch/counting-cc"
export CC=$scratch/counting-cc
# compiles COUNT CODE ARGUMENT...
compiles() {
    : >"$scratch/compiled"
    exits "${@:2}"
    [ "$(wc -l <"$scratch/compiled")" = "$1" ] || fail "not $1 compilations for ${*:3}"
}

mkdir "$awkward"
mine=$awkward/$awkward.c
# As a Windows editor saves it.
{ printf '\357\273\277#include "slip.h"\n' && sed 's/x < left + WIDTH/& - SLIP/' "$examples/transpose.c"; } | sed 's/$/\r/' >"$mine"
echo '#define SLIP 0' >"$awkward/slip.h"
compiles 2 0 check $one --backend "$mine" --define WIDTH=4,8 --out first
compiles 0 0 check $one --backend "$mine" --define WIDTH=4,8 --out again
[ "$(fact first check.backends)" = "$(fact again check.backends)" ] || fail "the digest changed by itself"
compiles 1 0 check $one --backend "$mine" --define WIDTH=4,8,16
compiles 2 0 check $one --backend "$mine" --define WIDTH=4,8 --flags -O1 --out flagged
[ "$(fact first check.backends)" != "$(fact flagged check.backends)" ] || fail "the digest ignores the flags"
[ "$(stat -c %a "$cache")" = 700 ] || fail "others can enter the cache"

# Each failure starts another worker, and none of them compiles.
echo '#define SLIP 1' >"$awkward/slip.h"
compiles 2 1 check $one --backend "$mine" --define WIDTH=4,8 --out edited
[ "$(fact first check.backends)" != "$(fact edited check.backends)" ] || fail "the digest ignores the header"
echo '#error spoilt' >"$awkward/slip.h"
exits 2 info --backend "$mine"
grep -qF "$awkward/slip.h:1" output || fail "the message does not name the header"

# The preprocessor does not see an archive.
echo 'int slip(void); enum { UNUSED };
#define SLIP slip()' >"$awkward/slip.h"
for slip in 0 1; do
    echo "int slip(void) { return $slip; }" | cc -fPIC -c -x c -o slip.o -
    ar rcs libslip.a slip.o
    exits $slip check $one --backend "$mine" --flags '-L. -lslip' --shrink 0
done
exits 2 info --backend "$mine"
has output 'undefined.*slip'

cp "$examples/transpose.c" mine.c
runs=()
for run in 1 2 3; do
    "$CVPARITY" check $one --backend mine.c --define HEIGHT=3,5 --out "together$run" >"output$run" 2>&1 &
    runs+=($!)
done
for run in "${runs[@]}"; do wait "$run" || fail "runs that share the cache: $(cat output?)"; done

touch -d '40 days ago' "$cache"/*
compiles 1 0 info --backend mine.c
[ "$(find "$cache" -name '*.so' | wc -l)" = 1 ] || fail "unused entries stay"
[ -z "$(ls -A "$TMPDIR")" ] || fail "temporary files are left"

# What others could have written is never loaded.
chmod 777 "$cache"
compiles 1 0 info --backend mine.c
chmod 777 "$TMPDIR"/cvparity-kernels-*
compiles 0 2 info --backend mine.c
has output XDG_CACHE_HOME
[ -z "$(find . -name RAN)" ] || fail "text was run as a command"
