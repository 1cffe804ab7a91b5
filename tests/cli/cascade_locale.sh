# shellcheck shell=bash source=tests/cli/common.sh
# Cascades compile to the same words in a program that has set a decimal comma. $1 is their test, which takes a locale.
. "$(dirname "$0")/common.sh"
printf '%s\n' LC_NUMERIC 'decimal_point ","' 'thousands_sep "."' 'grouping 3' 'END LC_NUMERIC' >definition
localedef --force --quiet -i ./definition "$scratch/comma" || true # it misses the other categories
[ -e "$scratch/comma/LC_NUMERIC" ] || exit 77
LOCPATH=$scratch "$1" comma
