# shellcheck shell=bash source=tests/cli/common.sh
# Two writers, a kill and a full disk never leave a run that passes for a good one.
. "$(dirname "$0")/common.sh"
one=knn/type=u8/norm=l1/len=8/nq=5/nt=9/k=2
many=${one/len=8/len=1..60}

touch output
"$CVPARITY" check "$one" --backend "$UNRULY" --variant hang --out busy >first_output &
writer=$!
until [ -s busy/check.csv ]; do
    kill -0 "$writer" || fail "the first writer ended early"
    sleep 0.02
done
cp -r busy before
exits 2 bench "$one" --backend ref --out busy
has output 'in use by another command'
exits 2 merge busy --out merged
has output 'in use by another command'
read -ra workers <"/proc/$writer/task/$writer/children" || true
kill -KILL "$writer" "${workers[@]}"
wait "$writer" 2>/dev/null || true
diff -r before busy
has busy/run.csv '^finished,no'

# The lock died with its holder, and another command's end does not hide the broken one.
exits 0 bench "$one" --backend ref --seconds 0.001 --out busy
has busy/run.csv '^finished,no'

# A limit on the size of files stands in for a full disk.
cramped() (
    trap '' XFSZ
    ulimit -f 3
    exits "$@"
)
exits 0 check "$many" --backend ref --out run
cramped 3 merge run --out merged
[ ! -e merged ] || fail "a merge that broke off left a folder"
cramped 3 check "$many" --backend ref --out run
has output "cannot write 'run/check.csv'"
has run/run.csv '^finished,no'
[ -z "$(tail -c 1 run/check.csv)" ] || fail "half a row was left"
