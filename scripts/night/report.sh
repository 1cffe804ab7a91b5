# shellcheck shell=bash disable=SC2034,SC2154
# Sourced by scripts/nightly, whose variables it shares: what the whole history says, and its site.

# What stands on any card of the history fails the night, whenever it began.
follow_history() {
    local told=$work/trend.txt verdict oldest gap slow
    step "$program" trend "$history" >"$told"
    cat -- "$told"
    verdict=$(tail -n 1 -- "$told")
    oldest=$(grep -m 1 -E '^[0-9]+ (case|setting|verdict)s? ' "$told" || true)
    gap=$(grep -m 1 '^incomplete ' "$told" || true)
    case $code,$verdict in
    '1,verdicts FAILED:'*) record 1 "the history has${verdict#*FAILED:}: $oldest" ;;
    '3,verdicts INCOMPLETE:'*) record 3 "the history is $gap" ;;
    '1,speed FAILED:'*) [[ -z $gap ]] || record 3 "the history is $gap" ;;
    '0,verdicts PASSED:'*) ;;
    *) record 3 "trend failed" ;;
    esac
    ! grep -q '^runs: .*open slowdowns: [1-9]' "$told" || record 0 "trend shows an open slowdown"
    slow=$(sed -n '/^[a-z]* .* than on the other cards/{s/^[a-z]* *//p; q}' "$told")
    [[ -z $slow ]] || record 0 "$slow"
}

# Readers see the old site or the new one, because only a link is replaced.
write_report() {
    local old site
    if [[ -e $report/latest && ! -L $report/latest ]]; then
        record 3 "'$report/latest' is not this script's link, so no report was written"
        return
    fi
    for old in "$report"/.site-*; do
        [[ $old -ef $report/latest ]] || rm -rf -- "$old"
    done
    site=.site-${work##*-}${is_ending:+-end} # an interrupted night may have written one already
    step "$program" report "$history" "${compare_options[@]}" "${report_options[@]}" --out "$report/$site"
    if ((code == 0)) && [[ -s $report/$site/index.html ]] && ln -s "$site" "$report/$site-link" &&
        mv -T "$report/$site-link" "$report/latest"; then
        record 0 "report $report/latest/index.html"
    else
        rm -rf -- "${report:?}/$site"
        record 3 "the report could not be written"
    fi
}
