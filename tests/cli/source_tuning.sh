#!/usr/bin/env bash
# From a source file's tunables to a figure, a table, a header and an audit. Times that decide are written by hand.
# shellcheck source=tests/cli/source_common.sh
source "$(dirname "$0")/source_common.sh"
cp "$examples/transpose.c" mine.c
mine=(--backend mine.c --define 'HEIGHT=8,64' --define 'WIDTH=4,16')

either() {
    "$CVPARITY" "$@" >output 2>&1 || [ $? = 1 ] || fail "cvparity $* could not be completed"
}

exits 0 sweep transpose/type=f32/cn=1/rows=4..64:x2/cols=4..64:x2 "${mine[@]}" --seconds 0.0001 --out swept
if command -v gnuplot >/dev/null; then
    has swept/tunables.svg '>HEIGHT<'
    has swept/tunables.svg '>WIDTH<'
fi

# set_times FOLDER AWK_STATEMENTS: they set `best` from the case's values in `of`.
set_times() {
    awk -F, -v OFS=, 'NR > 1 && $4 == "pass" {
        count = split($1, parts, /[\/=]/)
        for (i = 2; i < count; i += 2) of[parts[i]] = parts[i + 1]
        '"$2"'
        $5 = $6 = $7 = $3 == best ? 100 : 300
    } 1' "$1/sweep.csv" >timed.csv
    mv timed.csv "$1/sweep.csv"
}

# agree ROUTINE FOLDER FILTER PRINTF_ARGUMENTS BACKEND_OPTION...: the header answers as the table does, for each case.
agree() {
    exits 0 list --explain "$3" --table "$2/table.csv" "${@:5}"
    sed -E '1d; s/^[^ ]* //; s/, by .*//' output >by_table
    {
        printf '#include "%s/table.h"\n#include "%s/table.h"\n#include <stdio.h>\nint main(void) {\n' "$2" "$2"
        echo "cvp_$1_choice c;"
        sed -E '1d; s/: .*//; s/=([a-z][a-z0-9]*)/="\1"/g; s/\//, ./g; s/^[a-z_]*, (.*)/c = cvp_'"$1"'_choose((cvp_'"$1"'_problem){\1}, 0);/' output |
            sed "s/\$/ printf($4);/"
        echo '}'
    } >asker.c
    cc -std=c99 -Wall -Wextra -Wconversion -pedantic -Werror asker.c -o asker
    ./asker | diff by_table - >output || fail "the header of $1 differs from its table"
    [ "$(sort -u by_table | wc -l)" -ge 3 ] || fail "too few variants were compared"
    ! command -v c++ >/dev/null || echo "#include \"$2/table.h\"" | c++ -Wall -Wextra -Werror -fsyntax-only -I. -x c++ -
}

set_times swept 'best = of["rows"] * of["cols"] <= 256 ? "HEIGHT=8+WIDTH=16" : "HEIGHT=64+WIDTH=4"'
exits 0 tune swept --no-confirm --emit c
has swept/table.csv values
agree transpose swept transpose/type=f32,u8/cn=1,2/rows=3,4,16,17,64,65/cols=3..66:7 \
    '"HEIGHT=%lld+WIDTH=%lld\\n", c.HEIGHT_value, c.WIDTH_value' "${mine[@]}"
exits 0 tune swept --backend mine.c --out confirmed
has output 'measured afresh'
lacks output 'failed|have changed'
exits 2 tune swept --no-confirm --emit rust
echo 'my own' >confirmed/table.h
exits 2 tune swept --no-confirm --emit c --out confirmed
has confirmed/table.h 'my own'

# The first combination gets the calls that no rule covers, so it must not have failed anywhere.
sed 's/x < left + WIDTH/x < left + WIDTH - (WIDTH == 16 \&\& a->src.cols > 64)/' mine.c >wide.c
for order in 16,4 4,16; do
    exits 0 sweep transpose/type=f32/rows=8/cols=16,32 --backend wide.c --define WIDTH=$order --seconds 0.0001 --out $order
    exits 1 check transpose/type=f32/rows=8/cols=70 --backend wide.c --define WIDTH=$order --shrink 0 --out $order
done
exits 2 tune 16,4 --no-confirm --emit c
has output 'WIDTH=16 failed in transpose'
[ ! -e 16,4/table.h ] || fail "a header names a variant that failed"
exits 1 check transpose/type=f32/rows=8/cols=70 --backend wide.c --define WIDTH=16,4 --variant auto --shrink 0 --out 4,16
exits 0 tune 4,16 --no-confirm --emit c
lacks 4,16/table.h WIDTH=16
exits 1 audit --backend wide.c --define WIDTH=4,16 --shapes 4 --fix rows=5..9,cols=70..90 --seconds 0.0001 --out 4,16
exits 2 tune 4,16 --no-confirm
has output 'an audit in this folder met a wrong variant'

# The matchers have words among their keys, and other derived ones.
cat >distances.c <<'END'
#include <math.h>
enum { plain, odd, other, none };
cvp_status cvp_kernel_distances(const cvp_call *call, const cvp_distances_args *a) {
    if (a->norm != CVP_NORM_L1 || a->collection.count || a->mask.data || (a->query.type != CVP_U8 && a->query.type != CVP_F32))
        return cvp_decline("not this call");
    if (WAY == none || (WAY == odd && a->query.cols % 2 == 0))
        return cvp_decline("not this way");
    for (int64_t q = 0; q < a->query.rows; q++)
        for (int64_t t = 0; t < a->train.rows; t++) {
            float sum = 0;
            for (int64_t i = 0; i < a->query.cols; i++)
                sum += a->query.type == CVP_U8 ? fabsf(CVP_ROW(uint8_t, a->query, q)[i] - CVP_ROW(uint8_t, a->train, t)[i])
                                               : fabsf(CVP_ROW(float, a->query, q)[i] - CVP_ROW(float, a->train, t)[i]);
            CVP_ROW(float, a->distance, q)[t] = sum;
        }
    return cvp_done();
}
END
ways=(--backend distances.c --define 'WAY=plain,odd,other')
exits 0 sweep distances/type=u8,f32/norm=l1/len=1,5,17/nq=2,8,32/nt=2,8,32 "${ways[@]}" --seconds 0.0001 --out matched
set_times matched 'best = of["nq"] * of["nt"] * of["len"] * (of["type"] == "u8" ? 1 : 4) <= 400 ? "WAY=odd" : "WAY=other"'
exits 0 tune matched --no-confirm --emit c
has matched/table.csv work
agree distances matched distances/type=u8,f32,s16/norm=l1,l2/len=1,4,17,18/nq=1,2,9,32/nt=2,7,33 \
    '"WAY=%s\\n", c.WAY_value' "${ways[@]}"

# A variant that declines leaves the call to the next rule.
printf 'routine,variant\ndistances,WAY=odd\ndistances,WAY=other\n' >late.csv
exits 0 check distances/type=u8/norm=l1/len=3,4/nq=2/nt=2/drill=sequence --table late.csv --variant auto \
    --backend distances.c --define WAY=none,odd,other
has output '^2 passed'

# An audit draws the backend's own routine, within what it takes.
either audit "${mine[@]}" --table swept/table.csv --shapes 4 --fix rows=5..90,cols=5..90 --seconds 0.0001 --out audited
[ "$(grep -cE '^transpose/type=f32/cn=1/' audited/audit.csv)" = 4 ] || fail "audit.csv lacks a shape"
cat mine.c distances.c >both.c
either audit --backend both.c --define 'WAY=plain,other' --shapes 8 --fix rows=5..90,cols=5..90,nq=2..9,nt=2..9 \
    --seconds 0.0001 --out both
has output '^  transpose +[0-9.]+ +[0-9.]+'
has output '^  distances +[0-9.]+ +[0-9.]+'
[ "$(grep -cE '^(transpose|distances)/' both/audit.csv)" = 8 ] || fail "audit.csv lacks a shape"
exits 2 audit knn "${mine[@]}"
has output 'mine.c has no knn'
exits 2 audit len=4 "${mine[@]}"
exits 3 audit type=u8 "${mine[@]}" --fix rows=5..90,cols=5..90
has output 'mine.c declined'
