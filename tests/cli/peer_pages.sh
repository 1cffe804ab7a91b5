# shellcheck shell=bash source=tests/cli/common.sh
# A peer is blamed only with a case that shows it: each waived reason has one in the section that its rows link to,
# and each case there is waived. With OpenCV's plug-in, the cases for the CPU are also run, each alone.
. "$(dirname "$0")/common.sh"
root=$1 opencv=${2-}

# cases_at PAGE#ANCHOR
cases_at() {
    # shellcheck disable=SC2016 # Markdown's backticks
    awk -v wanted="${1#*#}" '
        /^## / { anchor = tolower(substr($0, 4)); gsub(/[^a-z0-9 -]/, "", anchor); gsub(/ /, "-", anchor) }
        anchor == wanted' "$root/${1%#*}" | grep -oP '`\K[a-z0-9_]+/[a-z]+=[^`]*' || true
}

# covers WAIVED_CASE ID
covers() {
    # shellcheck disable=SC2053 # a waiver's case is a glob
    [[ $2 == $1 || ${2%%/*} == "$1" ]]
}

: >output
declare -A cases reason_shown case_waived
while read -r row; do
    link=${row##*,} before_link=${row%,*}
    reason="${before_link##*,} ($link)"
    : "${cases[$link]=$(cases_at "$link")}" "${reason_shown[$reason]=no}"
    for id in ${cases[$link]}; do
        : "${case_waived[$id ($link)]=no}"
        if covers "${row%%,*}" "$id"; then
            reason_shown[$reason]=yes
            case_waived["$id ($link)"]=yes
        fi
    done
done < <(tail -qn +2 "$root"/adapters/*/waivers*.csv)

for reason in "${!reason_shown[@]}"; do
    [ "${reason_shown[$reason]}" = yes ] || fail "no case shows: $reason"
done
for id in "${!case_waived[@]}"; do
    [ "${case_waived[$id]}" = yes ] || fail "no waiver covers $id"
    exits 0 list "${id% *}"
    has output "^${id% *}$"
done

[ -n "$opencv" ] || exit 0
exits 0 info --backend "$opencv"
grep -qF 4.6.0 output || exit 77 # another release may have mended a fault
for section in faults-on-the-cpu differences-on-the-cpu; do
    for id in ${cases[docs/peers/opencv.md#$section]}; do
        rm -rf alone
        "$CVPARITY" check "$id" --backend "$opencv" --profile portable --out alone \
            --waivers "$root/adapters/opencv/waivers.csv" >output 2>&1 || true
        has alone/check.csv ,waived,
    done
done
