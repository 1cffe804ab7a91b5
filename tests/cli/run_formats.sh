# shellcheck shell=bash source=tests/cli/common.sh
# `cvparity run` gives the same result whatever the format and type of its inputs, or says which value stands in the way.
. "$(dirname "$0")/common.sh"
on=(--backend ref --out d)

# npy TYPE SHAPE: puts a header before its input.
npy() {
    printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' "{'descr': '$1', 'fortran_order': False, 'shape': ($2), }"
    cat
}

# data NAME BYTES: the start of a shipped array's values.
data() { head -c $((128 + $2)) "$DATASETS/descriptors/$1.npy" | tail -c "$2"; }

# csv OD_TYPE ROW_BYTES
csv() { LC_ALL=C od -An -v "-t$1" "-w$2" | sed 's/^ *//; s/  */,/g'; }

# vecs LENGTH ROW_BYTES
vecs() { printf %b "$(od -An -v -tx1 "-w$2" | sed "s/^/$(printf ' %02x' "$1" 0 0 0)/; s/ /\\\\x/g" | tr -d '\n')"; }

# expect KEY=VALUE..., then agrees KEY=VALUE...
expect() {
    rm -rf expected
    exits 0 run knn k=3 "$@" --backend ref --out expected
}
agrees() {
    rm -rf d
    exits 0 run knn k=3 "$@" "${on[@]}"
    diff -r d expected >>output || fail "$* gives other matches"
}

# holds NAME OD_TYPE VALUES
holds() { [ "$(od -An -v -j128 "-t$2" "d/$1.npy" | xargs)" = "$3" ] || fail "$1.npy does not hold $3"; }

# refused PATTERN ARGUMENT...
refused() {
    exits 2 run "${@:2}" "${on[@]}"
    has output "$1"
}

# f32 descriptors.
data surf64_query 5120 | npy '<f4' '20, 64' >q.npy
data surf64_train 7680 | npy '<f4' '30, 64' >t.npy
data surf64_query 5120 | csv f4 256 >'q é.csv'
data surf64_train 7680 | vecs 64 256 >'t é.FVECS'
exits 0 run convert_to src=q.npy to=f64 --backend ref --out wide
expect query=q.npy train=t.npy
agrees 'query=q é.csv' 'train=t é.FVECS'
has output 'query: text, read as 20 x 64 f32'
agrees query=<(data surf64_query 5120 | LC_ALL=C od -An -v -tf4 -w256) train=t.npy
agrees query=wide/dst.npy train=t.npy
agrees query=/dev/stdin train=fvecs:<(cat 't é.FVECS') < <(cat 'q é.csv')
agrees query=<(cat q.npy) train=/dev/stdin <t.npy
refused "'/dev/stdin', line 2" knn query=/dev/stdin train=t.npy < <(printf '1,2\n3,x\n')

# f16 descriptors stay f16 under l2, and match as their values do in f32. hloc's columns, transposed, are in Fortran order.
for side in q t; do
    exits 0 run convert_fp16 src=$side.npy --backend ref --out ${side}16
    exits 0 run convert_fp16 src=${side}16/dst.npy --backend ref --out ${side}32
done
exits 0 run transpose src=<(tail -c +129 t16/dst.npy | npy '<u2' '30, 64') --backend ref --out columns
tail -c +129 columns/dst.npy | npy '<f2' '30, 64' | LC_ALL=C sed '1s/False/True /' >hloc.npy
expect query=q32/dst.npy train=t32/dst.npy
agrees query=q16/dst.npy train=hloc.npy
lacks output 'read as'
agrees query=q16/dst.npy train=t32/dst.npy
has output 'query: f16, read as 20 x 64 f32'
expect query=q32/dst.npy train=t32/dst.npy norm=l1
agrees query=q16/dst.npy train=hloc.npy norm=l1

# Values that f32 lacks change only on request, and a routine that takes f64 keeps them.
printf '1,0.5\n2,0.1234567890123\n' >fine.csv
refused "query: 'fine.csv' has 0.1234567890123 at row 1, column 1 .* add type=f32" match query=fine.csv train=fine.csv
exits 0 run match query=fine.csv train=fine.csv type=f32 "${on[@]}"
has output 'train: text, read as 2 x 2 f32; 1 of 4 values changed'
exits 0 run min_max src=fine.csv "${on[@]}"
holds values f8 '0.1234567890123 2'

# Bytes, by value and by bit.
data orb_query 640 | npy '|u1' '20, 32' >q.npy
data orb_train 960 | npy '|u1' '30, 32' >t.npy
data orb_query 640 | csv u1 32 >q.csv
data orb_train 960 | vecs 32 32 >t.bvecs
exits 0 run convert_to src=t.npy to=f32 --backend ref --out wide
expect query=q.npy train=t.npy
agrees query=q.csv train=t.bvecs
agrees query=q.npy train=wide/dst.npy
expect query=q.npy train=t.npy norm=hamming
agrees query=q.csv train=t.bvecs norm=hamming
agrees query=<(data orb_query 640 | npy '|i1' '20, 32') train=t.npy norm=hamming
agrees query=<(data orb_query 640 | npy '<u8' '20, 4') train=<(data orb_train 960 | npy '<i8' '30, 4') norm=hamming
exits 0 run match_pairs descriptors=q.npy descriptors=t.npy norm=hamming ratio=1 --backend ref --out bytes
exits 0 run match_pairs descriptors=<(data orb_query 640 | npy '<u8' '20, 4') norm=hamming ratio=1 --backend ref \
    descriptors=<(data orb_train 960 | npy '<u8' '30, 4') descriptors=<(: | npy '<f8' '0,') --out words
cmp bytes/matches.npy words/matches.npy || fail "an image without keypoints changed how words are read"
data orb_query 640 | csv d1 32 >signed.csv
agrees query=signed.csv train=<(data orb_train 960 | csv d1 32) norm=hamming
refused 'would change as' knn query=signed.csv train=t.npy norm=hamming
refused 'hamming needs integer' knn query=wide/dst.npy train=wide/dst.npy norm=hamming

# Wide integers.
printf '\xff\xff\xff\x7f\x01\0\0\x80' | npy '<u4' '1, 2' >u32.npy
refused 'has 2147483647 at row 0, column 0' match query=u32.npy train=u32.npy
exits 0 run min_max src=u32.npy "${on[@]}"
holds values f8 '2147483647 2147483649'

# Masks and kernels have their own types.
printf '5,7\n9,4\n' >a.csv
exits 0 run sum src=a.csv mask=<(printf '0.25,0\n0,-256\n') "${on[@]}"
holds sum f8 9
exits 0 run filter2d src=a.csv kernel=<(echo 0.5) "${on[@]}"
holds dst f4 '2.5 3.5 4.5 2'
echo 0.3333333333333333 >third.csv
refused "kernel: 'third.csv' has .* add type=f32" filter2d src=a.csv kernel=third.csv
exits 0 run filter2d src=a.csv kernel=third.csv type=u8 "${on[@]}"
holds dst u1 '2 2 3 1'

refused "did you mean 'train'" knn query=absent.npy trian=t.npy
refused "no variant 'atuo'.*did you mean 'auto'" knn query=q.npy train=t.npy --variant atuo
exits 0 list --params knn
lacks output 'type .*not for'
has output 'fill .*not for'

# A key that settles a file's reading is for all files, for an operand, or for one file.
printf '0,1,2\n5,9,7\n' >twofold.csv
refused "'twofold.csv', line 1: .* add header=yes or header=no" transpose src=twofold.csv
exits 0 run transpose src=twofold.csv header=yes type=u8 "${on[@]}"
holds dst u1 '5 9 7'
three=(match query=twofold.csv train=twofold.csv train=twofold.csv)
refused 'add query.header=yes' "${three[@]}"
refused 'add train.2.header=yes' "${three[@]}" query.header=no train.1.header=yes
exits 0 run "${three[@]}" train.2.header=no train.header=yes header=no "${on[@]}"
holds image d4 '1 0'
refused "'train.3.header=no' .* addresses none" "${three[@]}" train.3.header=no
refused "'header=no' .* addresses none" transpose src=q.npy header=no
refused "did you mean 'columns'" transpose src=twofold.csv colums=1
refused 'a second numpy.save' transpose src=<(cat q.npy q.npy)

# A picture keeps its depth where the routine has room for it, and every loss is printed.
printf 'P5 3 1 65535 \0\7\0\0\x12\x34' >deep.pgm
exits 0 run count_non_zero src=deep.pgm "${on[@]}"
has output '^count 2$'
exits 0 run transpose src=deep.pgm type=u8 "${on[@]}"
holds dst u1 '0 0 18'
has output "^src: 'deep.pgm': of its 16 bits the upper 8 are kept"
exits 0 run integral src=deep.pgm "${on[@]}"
has output 'the upper 8 are kept'
exits 0 run surf image="$DATASETS/images/chelsea_colour.png" threshold=9000 "${on[@]}"
has output '^image: .*its colour is made grey'
