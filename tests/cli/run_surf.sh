# shellcheck shell=bash source=tests/cli/common.sh
# `cvparity run` on SURF, its stages and the integral. The argument is the backend.
. "$(dirname "$0")/common.sh"
need_backend "$1"
on=(--backend "$1" --out d)
images=$DATASETS/images
stored=$DATASETS/surf

# lists FILE COUNT
lists() {
    [ "$(wc -l <"$1")" = $(($2 + 1)) ] || fail "$1 does not list $2 entries"
}

# shaped FILE SHAPE
shaped() {
    head -c 128 "$1" | grep -qaF "($2)" || fail "$1 is not ($2)"
}

exits 0 run surf image="$images/astronaut.png" threshold=500 octaves=4 layers=2 len=64 upright=0 \
    mask="$images/astronaut_mask.png" "${on[@]}"
cmp d/keypoints.csv "$stored/astronaut_t500_l2_d64_oriented_mask.csv"
shaped d/descriptors.npy '403, 64'
[ "$(head -c 4 d/keypoints.png | tail -c 3)" = PNG ] || fail "keypoints.png is no PNG"

exits 0 run surf image="$images/text.png" keypoints="$stored/text_given_input.csv" upright=1 len=128 "${on[@]}"
cmp d/keypoints.csv "$stored/text_given_d64_upright.csv"
shaped d/descriptors.npy '40, 128'

# Only a capacity that the user chose may lose keypoints.
crowded=(image="$images/text.png" threshold=0 layers=8)
exits 0 run surf "${crowded[@]}" "${on[@]}"
count=$(sed -n 's/ keypoints$//p' output)
[ "$count" -gt $((448 * 172 / 100 + 64)) ] || fail "$count keypoints do not exceed the default capacity"
lists d/keypoints.csv "$count"
shaped d/descriptors.npy "$count, 64"
exits 0 run surf "${crowded[@]}" capacity=5 "${on[@]}"
has output "^$count keypoints, of which only the first 5 fit"
lists d/keypoints.csv 5

exits 0 run surf_match query="$images/camera.png" train="$images/camera_warp.png" threshold=500 "${on[@]}"
count=$(sed -n 's/ matches$//p' output)
[ "$count" -gt 50 ] || fail "only $count matches"
lists d/matches.csv "$count"
lists d/query_keypoints.csv 528
shaped d/query_descriptors.npy '528, 64'
for file in train_keypoints.csv train_descriptors.npy matches.png; do
    [ -s "d/$file" ] || fail "$file was not written"
done

# The stages, one after the other, give what the whole gives.
small=$images/astronaut_small.png
exits 0 run surf image="$small" --backend "$1" --out whole
exits 0 run integral src="$small" "${on[@]}"
shaped d/dst.npy '62, 98'
exits 0 run surf_hessian integral=d/dst.npy "${on[@]}"
exits 0 run surf_maxima responses=d/responses.npy "${on[@]}"
exits 0 run surf_refine responses=d/responses.npy traces=d/traces.npy candidates=d/candidates.npy \
    candidate_count=d/count.npy --backend "$1" --out refined
exits 0 run surf_orient integral=d/dst.npy given=refined/keypoints.npy given_count=refined/count.npy capacity=15 "${on[@]}"
exits 0 run surf_describe image="$small" keypoints=d/keypoints.npy "${on[@]}"
cmp d/descriptors.npy whole/descriptors.npy
exits 0 run convert_to src=d/keypoints.npy to=f64 --backend ref --out wide
exits 0 run surf_describe image="$small" keypoints=wide/dst.npy "${on[@]}"
cmp d/descriptors.npy whole/descriptors.npy

exits 2 run surf "${on[@]}"
has output 'image: is missing'
exits 2 run surf image="$small" len=96 "${on[@]}"
has output 'len'
exits 2 run surf image="$small" mask="$images/text.png" "${on[@]}"
has output 'mask'
exits 2 run surf_maxima responses=d/responses.npy layers=3 "${on[@]}"
has output 'no image gives'
