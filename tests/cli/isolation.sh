# shellcheck shell=bash source=tests/cli/common.sh
# What a plug-in's failure leaves behind is not laid at later cases.
. "$(dirname "$0")/common.sh"

exits 1 check knn/nq=4/nt=4/len=2,3,4,5 --backend "$1" --shrink 0 --out r
has r/check.csv 'len=3/.*,fail,'
[ "$(grep -c ',pass,' r/check.csv)" = 3 ] || fail "a case after the failure did not pass"
