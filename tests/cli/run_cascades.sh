# shellcheck shell=bash source=tests/cli/common.sh
# Debian's cascades against OpenCV's stored results. The argument is the backend. Skipped without opencv-data.
. "$(dirname "$0")/common.sh"
need_backend "$1"
cascades=${CVPARITY_CASCADES:-/usr/share/opencv4/haarcascades}
[ -d "$cascades" ] || exit 77
on=(--backend "$1" --out d)
astronaut=src=$DATASETS/images/astronaut.png

# finds ID SETTING...: `run` on the astronaut gives the stored objects of that case.
finds() {
    exits 0 run cascade_detect "$astronaut" "${@:2}" "${on[@]}"
    awk -F, -v id="cascade_detect/$1" '$1 == id' "$DATASETS/cascade/opencv.csv" | cut -d, -f2- | sort >stored
    [ -s stored ] || fail "$1 has no stored objects"
    tail -n +2 d/objects.csv | sort | cmp - stored || fail "$1 differs from OpenCV"
}

for name in frontalface_default frontalface_alt; do
    id=cascade=$name/image=astronaut/rows=512/cols=512
    cascade=cascade=$cascades/haarcascade_$name.xml
    finds "$id" "$cascade"
    finds "$id/min_neighbours=0" "$cascade" min_neighbours=0
    finds "$id/scale_factor=1.2" "$cascade" scale_factor=1.2
    finds "$id/scale_factor=1.2/min_neighbours=0" "$cascade" scale_factor=1.2 min_neighbours=0
    tail -n +2 d/objects.csv | sort -c -t, -k3,3n -k2,2n -k1,1n || fail "the windows are not by scale, row and column"
done

exits 0 run cascade_detect "$astronaut" "$cascade" min_width=60 largest_only=1 "${on[@]}"
has output '^1 object$'
has d/objects.csv '^176,65,98,98,31$'
exits 2 run cascade_detect "$astronaut" "$cascade" min_width=60 max_grouped=5 "${on[@]}"
has output 'more than max_grouped=5 windows passed'

head -n 100 "${cascade#cascade=}" >cut.xml
exits 2 run cascade_detect "$astronaut" cascade=cut.xml "${on[@]}"
has output 'cut.xml: line 101: bad XML'

# The reference is judged against the stored windows, and the GPU against the reference.
ids=()
for name in eye eye_tree_eyeglasses frontalcatface{,_extended} frontalface_{alt,alt2,alt_tree,default} \
    {full,lower,upper}body {left,right}eye_2splits licence_plate_rus_16stages profileface russian_plate_number smile; do
    ids+=("cascade_detect/cascade=$name/image=astronaut/rows=192/cols=288/scale_factor=1.2/min_neighbours=0")
done
exits 0 check "${ids[@]}" --backend "$1" --out checked
has output '^17 cases'
