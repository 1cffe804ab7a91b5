# shellcheck shell=bash source=tests/cli/common.sh
# `cvparity run` gives exactly the neighbours that OpenCV found. The argument is the backend.
. "$(dirname "$0")/common.sh"
need_backend "$1"

for pair in sift_u8:l2 sift_f32:l2 surf64:l2 orb:hamming; do
    set=$DATASETS/descriptors/${pair%:*}
    exits 0 run knn "query=${set}_query.npy" "train=${set}_train.npy" "norm=${pair#*:}" k=8 --backend "$1" --out d
    cmp -i 128 d/index.npy "${set}_knn8_index.npy"
    # SIFT's sums are exact, so its distances are the same bits too.
    case $pair in sift*) cmp -i 128 d/distance.npy "${set}_knn8_distance.npy" ;; esac
done

# In a collection whose second image is the queries, each finds itself there.
exits 0 run match "query=${set}_query.npy" "train=${set}_train.npy" "train=${set}_query.npy" norm=hamming --backend "$1" --out c
[ "$(od -An -v -j128 -w4 -td4 c/image.npy | sort -u | xargs)" = 1 ] || fail "image.npy"

exits 0 run radius "query=${set}_query.npy" "train=${set}_train.npy" norm=hamming limit=60 capacity=1 --backend "$1" --out r
has output 'would hold all'
