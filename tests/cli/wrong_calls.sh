# shellcheck shell=bash source=tests/cli/common.sh
# A wrong call exits with 2, and says what is wrong.
. "$(dirname "$0")/common.sh"

refused() {
    local message=$1
    shift
    exits 2 "$@"
    has output "$message"
}

refused 'Usage'
refused "no command 'chek'" chek
refused "no option '--junit'" bench --junit x
refused '--level needs a value' check --level
refused "'deep' is not one of quick, full" check --level deep
refused "--seed: '-1' is not a whole number" check --seed=-1
refused 'from 0 to N - 1' check --shard 2/2
refused "no routine 'nope'" check nope
refused "k: '0' is not" check knn/k=1,0
refused 'selects no case' check 'knn/*nope*'
refused "no backend 'cpu'" check --backend cpu
refused 'cannot load the plug-in' check --backend missing.so
refused "no variant 'x'" check --backend ref --variant x
refused "two backends are named 'ref'" bench --backend ref --against ref
refused "does not take 'len=3'" run knn len=3 --backend ref
refused "query: cannot read 'absent.npy'" run knn query=absent.npy --backend ref
refused 'train' run knn "query=$DATASETS/descriptors/orb_query.npy" --backend ref
[ ! -e runs ] || fail "a refused call left a folder behind"

for command in info list check bench sweep run; do
    exits 0 "$command" --help
    has output "^Usage: cvparity $command"
done
CUDA_VISIBLE_DEVICES='' exits 77 check
has output 'the GPU was not tested'
touch file
exits 3 check knn/nq=1 --backend ref --out file/below
