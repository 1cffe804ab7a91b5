# shellcheck shell=bash source=tests/cli/common.sh
# A locale with a decimal comma changes nothing. $1 is a test of the library's tables, which takes a locale.
library_test=$1
. "$(dirname "$0")/common.sh"
localedef -i de_DE -f ISO-8859-1 "$scratch/de_DE" || exit 77
export LOCPATH=$scratch

"$library_test" de_DE

exits 0 sweep knn/len=4..6/nq=2/nt=3 --backend ref --out run
cp -r run german
LC_ALL=C exits 0 sweep --draw run
LC_ALL=de_DE exits 0 sweep --draw german
diff -r run german
