# shellcheck shell=bash source=tests/cli/common.sh
# match_pairs against OpenCV's BFMatcher, with crossCheck and with knnMatch and a ratio, on real descriptors.
. "$(dirname "$0")/common.sh"
plugin=$1

# agree SET NORM KEY=VALUE...
agree() {
    local words=("descriptors=$DATASETS/descriptors/$1_"{query,train}.npy "norm=$2" "${@:3}")
    rm -rf ours theirs
    exits 0 run match_pairs "${words[@]}" --backend "$plugin" --out theirs
    exits 0 run match_pairs "${words[@]}" --backend ref --out ours
    has output '^[1-9][0-9]{2,} matches'
    cmp ours/matches.npy theirs/matches.npy || fail "$*: other matches than OpenCV's"
    # Only SURF has fractions, whose sums depend on their order.
    [ "$1" = surf64 ] || cmp ours/distance.npy theirs/distance.npy || fail "$*: other distances than OpenCV's"
}

for set in sift_u8:l2 sift_f32:l2 orb:hamming surf64:l2; do
    agree "${set%:*}" "${set#*:}" ratio=1 mutual=nearest
    agree "${set%:*}" "${set#*:}" ratio=0.8 mutual=none
    agree "${set%:*}" "${set#*:}" ratio=0.8 mutual=ratio
done

# The judge accepts OpenCV's answers too, with its other order of summation, on lists of pairs and short capacities.
exits 0 check match_pairs/type=u8,f32/len=64/n=90/m=70/images=4/ratio=0.8,1/mutual=none,nearest,ratio/fill=views,real \
    match_pairs/type=u8/norm=hamming/len=32/n=60/images=5/capacity=40,900/sizes=uneven/list=random,random_s64 \
    --backend "$plugin" --out judged
has output '^28 passed'
