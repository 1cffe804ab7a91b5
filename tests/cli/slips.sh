# shellcheck shell=bash source=tests/cli/common.sh
# A slip gets the nearest name, ids may be spelt freely everywhere, and what cannot work is refused before it starts.
. "$(dirname "$0")/common.sh"
small=knn/len=8/nq=2/nt=4

# suggests NAME ARGUMENT...
suggests() {
    exits 2 "${@:2}"
    has output "did you mean '$1'\\?"
}

# refused PATTERN ARGUMENT...
refused() {
    exits 2 "${@:2}"
    has output "$1"
}

suggests check chekc
suggests bench help benchmark
suggests --version version
suggests --backend check --bakend=ref
suggests --level check -level full
suggests min_max_loc list minmaxloc
suggests knn run KNN
suggests knn list 'knnn/*hamming*'
refused 'after slashes: ROUTINE/k=2' list knn k=2
refused 'on the CPU is ref' check --backend cpu
suggests len list knn/length=3
suggests layout list knn/layuot=roi
suggests hamming list knn/norm=haming/k=1,2
suggests full check --level ful
suggests huge selftest --level hgue
suggests sweep list --for sweeps
suggests portable check --profile portabel
suggests graph check --modes default,grpah
suggests markdown export run --format mardown
suggests ref check --backend reference
suggests match-last-tie check --backend planted:match-lost-tie
suggests auto check --variant atuo
suggests knn selftest knnn
suggests len sweep "$small" --axis lenn
exits 2 frobnicate
lacks output 'did you mean'
refused 'options come after the command' --backend ref check

exits 0 help
has output '^Usage: cvparity COMMAND'
for command in $("$CVPARITY" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
    exits 0 help "$command"
    "$CVPARITY" "$command" --help | cmp - output
done

refused "takes no --backend" list --backend ref
exits 0 list --explain "$small" --arch 90
has output '^For the gpu backend'
refused 'takes no --level' list --routines --level full
refused 'takes no --arch' list --arch 90
refused 'k= is given twice' list knn/k=1,2/k=3
refused 'more than 100000 combinations' list knn/nq=1..1000/nt=1..1000
refused 'none of its combinations is possible: .' list knn/type=f32/norm=hamming/k=1,2
refused '--variant has at most 95' check --variant "$(printf '%0100d' 0)"

printf '\357\273\277%s\r\n' "$small" >marked.txt
iconv -f UTF-8 -t UTF-16LE marked.txt >little.txt
iconv -f UTF-8 -t UTF-16BE marked.txt >big.txt
for list in marked.txt little.txt big.txt; do
    exits 0 list --cases "$list"
    has output '^knn/type=f32/norm=l2/len=8/nq=2/nt=4/k=2$'
done
exits 0 check --must-pass little.txt --backend ref --out conforming
has output '^CONFORMANT'

exits 0 check "$small" --backend "$1" --out named
SECOND_VARIANT=auto refused "'auto' of knn takes the name" check "$small" --backend "$1"
SECOND_VARIANT=first refused "'first' of knn is listed twice" check "$small" --backend "$1"
SECOND_VARIANT=$(printf '%096d' 0) refused '1 to 95 characters' info --backend "$1"
SECOND_ROUTINE=knn refused 'lists knn twice' check "$small" --backend "$1"
SECOND_ROUTINE=mach refused "lists 'mach', which is no routine .did you mean 'match'" check "$small" --backend "$1"
for field in size routine_size args_size; do
    LONGER=$field refused "$field.*; rebuild it" check "$small" --backend "$1"
done

# The inputs are small; only the output is beyond any machine.
for command in check bench; do
    exits 3 "$command" distances/type=u8/norm=l1/len=1/nq=9000000/nt=9000000 --backend ref --out vast
    has output 'the case needs 1296000\.[0-9] GB with its working copies; .* [0-9.]+ GB'
done

exits 3 soak distances/type=u8/norm=l1/len=1/nq=9000000/nt=9000000 --backend ref --out futile
has output '^0 passed, 0 failed, 1000 skipped'

for night in 1 2 3; do
    exits 0 bench knn/len=8,9/nq=2/nt=4 --backend ref --seconds 0.001 --out "nights/$night"
done
exits 0 compare nights/1 nights/1 knn/nt=4/nq=02/len=8 --csv
has output '^knn/type=f32/norm=l2/len=8/nq=2/nt=4/k=2,'
lacks output 'len=9|selects no case'
suggests knn compare nights/1 nights/2 knnn
exits 0 trend nights knn/nt=4/nq=2/len=8,9
refused 'selects no case of the history' trend nights knn/len=10
