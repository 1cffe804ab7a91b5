# shellcheck shell=bash source=tests/cli/common.sh
# `cvparity run` loses no file, and outlives its backend. The argument is a plug-in that quits.
. "$(dirname "$0")/common.sh"
ulimit -c 0
printf '5,7,1\n9,4,2\n' >a.csv
knn=(run knn query=a.csv train=a.csv k=1 --backend "$1" --out n)

exits 0 "${knn[@]}"
cp -r n before
for when in load run; do
    for how in exit _exit abort signal; do
        QUIT_WHEN=$when QUIT_HOW=$how exits 1 "${knn[@]}"
        has output 'the backend is at fault: it ended the process with (exit code 0|signal [0-9]+ .*) before'
        has output '^query: text, read as'
    done
done
QUIT_WHEN=load QUIT_HOW=pthread_exit exits 1 "${knn[@]}"
diff -r n before >>output || fail "a failed call touched the earlier results"
QUIT_WHEN=unload QUIT_HOW=abort exits 1 "${knn[@]}"
has output 'after the work was done'

# Earlier results are set aside, with those that the new call lacks. Another routine's stay.
on=(--backend ref --out d)
exits 0 run count_non_zero src=a.csv "${on[@]}"
exits 0 run pyramid_build src="$DATASETS/images/astronaut_small.png" layers=3 "${on[@]}"
cp -r d first
exits 0 run pyramid_build src="$DATASETS/images/text.png" layers=2 "${on[@]}"
has output 'set aside in d/earlier/run-1$'
for layer in 0 1 2; do cmp "first/layer$layer.npy" "d/earlier/run-1/layer$layer.npy"; done
[ "$(cd d && echo *)" = 'count.npy earlier layer0.npy layer1.npy' ] || fail "d holds $(ls d)"

# A folder of release 1.0 has no ledger. A user's own list in the way is still no result.
exits 0 run surf image="$DATASETS/images/text.png" capacity=5 --backend ref --out old
rm old/.cvparity-outputs
cp -r old stored
exits 0 run surf image="$DATASETS/images/text.png" capacity=3 --backend ref --out old
diff -r stored old/earlier/run-1 >>output || fail "the results without a ledger were not set aside"
printf 'x,y,size\n20,20,9\n,,\n30,30,9\n' >stored/keypoints.csv
exits 2 run surf image="$DATASETS/images/text.png" capacity=3 --backend ref --out stored
has output "'stored/keypoints.csv' is not this command's to replace"

# An empty row of keypoints is never dropped on a guess.
given=(run surf "image=$DATASETS/images/text.png" keypoints=stored/keypoints.csv --backend ref --out g)
exits 2 "${given[@]}"
has output 'line 3: .* add keypoints.empty=nan or keypoints.empty=skip'
exits 0 "${given[@]}" keypoints.empty=skip
exits 2 "${given[@]}" empty=skip header=no

# kept PATTERN FOLDER ARGUMENT...: the call is refused, and changes nothing.
kept() {
    rm -rf before && cp -a "$2" before
    exits 2 run "${@:3}" --backend ref --out "$2"
    has output "$1"
    diff -r --no-dereference "$2" before >>output || fail "$2 has changed"
}
image=image=$DATASETS/images/astronaut_small.png
exits 0 run surf "$image" --backend ref --out k
ln -s k/keypoints.csv soft.csv
ln k/keypoints.csv hard.csv
for list in k/keypoints.csv soft.csv hard.csv; do
    kept "'k/keypoints.csv' would replace an input" k surf "$image" "keypoints=$list"
done
kept 'would replace an input' k surf "$image" keypoints=/dev/stdin <k/keypoints.csv

echo mine >d/dst.npy
kept "'d/dst.npy' is not this command's to replace" d transpose src=a.csv
ln -sf ../a.csv d/dst.npy
kept 'would replace an input' d transpose src=a.csv
ln -sf ../elsewhere d/count.npy
kept "'d/count.npy' is not this command's to replace" d count_non_zero src=a.csv
[ ! -e elsewhere ] || fail "a link was written through"

# The first two of its files fit within the limit, and the drawing does not.
rm -rf before && cp -a k before
(trap '' XFSZ && ulimit -f 16 && exits 3 run surf image="$DATASETS/images/text.png" capacity=5 --backend ref --out k)
has output 'cannot write .*keypoints.png'
diff -r k before >>output || fail "a call that could not write all its files replaced some"
