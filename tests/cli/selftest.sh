#!/usr/bin/env bash
# What selftest reports: catches, escapes, failures that are not the fault's, and wrong calls.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

last_line_is() {
    [ "$(tail -n 1 output)" = "$1" ] || fail "the last line is not '$1'"
}

exits 0 selftest knn-second-lost 'copy_to-misal*' set_to-32-bit-offset
has output '^caught: knn-second-lost \(order_dependence\): '
has output '^  crash: the worker died of signal 7'
has output '^not run: set_to-32-bit-offset'
last_line_is '2/2 faults caught'

cp output whole
for part in 0 1; do
    exits 0 selftest knn-second-lost 'copy_to-misal*' --shard $part/2
    last_line_is '1/1 faults caught'
    grep '^caught' output
done >parts
[ "$(sort parts)" = "$(grep '^caught' whole | sort)" ] || fail "the shards are not the whole"
cp whole output

# The case that it names repeats the catch, and passes without the fault.
catcher=$(sed -n 's|^  by \(knn/[^,]*\),.*|\1|p' output)
exits 1 check "$catcher" --backend planted:knn-second-lost --shrink 0
exits 0 check "$catcher" --backend planted:none
exits 0 check 'knn/nq=9/nt=45/k=3' 'match/nq=9/nt=45' --backend planted:knn-second-lost

# No case can show this fault where the ratio is its own square.
exits 1 selftest surf_match-squares --fix ratio=1,rows=20,cols=20
has output '^ESCAPED: surf_match-squares'
last_line_is '0/1 faults caught'

# A wrong stored result fails the reference too, so its case catches nothing. Being small, it runs before the catcher.
cp -r "$DATASETS" altered
chmod -R u+w altered
sed -i 2d altered/surf/astronaut_small_t100_l2_d64_oriented.csv
CVPARITY_DATASETS=altered exits 0 selftest surf-flat-nan
has output '1 failed without the fault too'
lacks output 'by surf/image=astronaut_small'

cp altered/descriptors/sift_f32_knn8_index.npy altered/descriptors/surf64_knn8_index.npy
CVPARITY_DATASETS=altered exits 1 selftest match
has output 'agrees with outside results in 3 of 4 cases'
lacks output ESCAPED

exits 2 selftest 'no-such-*'
has output "'no-such-\*' matches no planted fault"
exits 2 selftest --level full
exits 3 selftest set_to-32-bit-offset
exits 2 check --backend planted:nothing
has output "no planted fault 'nothing'"
exits 2 bench sum --backend planted:none --against planted:sum-empty
has output 'one planted backend'
