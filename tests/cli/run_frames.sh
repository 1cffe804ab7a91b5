# shellcheck shell=bash source=tests/cli/common.sh
# `run` on pictures in colour.
. "$(dirname "$0")/common.sh"

# ends_with FILE VALUE...: its last bytes.
ends_with() {
    local found
    found=$(tail -c $(($# - 1)) "$1" | od -An -tu1 | xargs)
    [ "$found" = "${*:2}" ] || fail "$1 ends with $found, not ${*:2}"
}

# Yellow, as a decoder gives it.
printf 'P2 2 3 255 162 162 162 162 44 142\n' >frame.pgm
exits 0 run convert_color src=frame.pgm from=nv12 to=bgr --backend ref --out bgr
ends_with bgr/dst.npy 1 192 192

# The picture has the right colours, whichever order the array has and whichever `from` names.
exits 0 run resize src=bgr/dst.png height=5 width=3 --backend ref --out resized
lacks output grey
ends_with resized/dst.npy 192 192 1
for from in bgr rgb bgra rgba; do
    exits 0 run convert_color src=resized/dst.png from=$from to=rgba --backend ref --out $from-read
    ends_with $from-read/dst.npy 192 192 1 255
done
exits 0 run flip src=bgr/dst.png --backend ref --out flipped
has output 'made grey'
exits 0 run convert_color src=bgr/dst.png --backend ref --out grey
ends_with grey/dst.npy 170

# A matrix keeps the digits that f32 lacks. Alpha is warped too.
printf '1,0,0\n0,1,-1.00000000001\n' >up.csv
exits 0 run warp src=rgba-read/dst.png matrix=up.csv value=9 value_step=1 --backend ref --out warped
has output '2 x 3 f64$'
ends_with warped/dst.npy 9 10 11 12
for from in '' from=rgb; do
    exits 0 run convert_color src=warped/dst.png $from to=rgba --backend ref --out with-alpha
    ends_with with-alpha/dst.npy 9 10 11 12
done
exits 0 run convert_color src=bgr/dst.png to=rgba --backend ref --out with-alpha
ends_with with-alpha/dst.npy 192 192 1 255
printf 'P2 1 1 1023 256\n' >ten-bits.pgm
exits 0 run convert_color src=ten-bits.pgm from=rgba to=rgba --backend ref --out with-alpha
ends_with with-alpha/dst.npy 0 1 255 255
has output '0 to 1023 are kept unscaled'
exits 0 bench warp src=rgba-read/dst.png matrix=up.csv --backend ref --seconds 0.001
exits 0 bench convert_color src=frame.pgm from=nv12 to=rgb --backend ref --seconds 0.001

# No picture of an earlier call is left beside a result that has none.
exits 0 run resize src=bgr/dst.png type=f32 --backend ref --out resized
[ ! -e resized/dst.png ] || fail "a picture was left"
exits 0 run resize src=resized/dst.npy --backend ref --out warped
has output 'dst.npy: 2 x 2 x 3 f32$'
[ ! -e warped/dst.png ] || fail "another routine's picture was left"

# A picture of the user's own is no earlier result.
mkdir own && cp bgr/dst.png own
exits 2 run resize src=bgr/dst.png --backend ref --out own
cmp bgr/dst.png own/dst.png

exits 2 run warp src=bgr/dst.png matrix=frame.pgm --backend ref --out never
has output 'must be 2 x 3 or 3 x 3'
exits 2 run convert_color src=grey/dst.npy from=nv12 --backend ref --out never
has output 'a height that 3 divides'
exits 2 run convert_color src=rgba-read/dst.npy --backend ref --out never
has output 'has 4 channels'
exits 2 run convert_color src=bgr/dst.png encoding=bt709 --backend ref --out never
has output 'encoding: is for nv12'
for entry in 0 nan; do
    printf '1,0,0\n0,%s,0\n' $entry >blank.csv
    exits 2 run warp src=bgr/dst.png matrix=blank.csv --backend ref --out never
    has output 'is singular, or has an entry that is not finite'
done
