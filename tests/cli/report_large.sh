# shellcheck shell=bash
# A report of more cases than a browser can hold lists the worst, and some of each kind.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# checked FOLDER AWK: 30,000 cases of `many` and 5 of `few`, whose verdict is that expression of i.
checked() {
    mkdir "$1"
    printf '%s\n' key,value format,1 started,2026-01-01T00:00:00Z >"$1/run.csv"
    awk "BEGIN {
        print \"case,backend,verdict\"
        for (i = 0; i < 30005; i++) print (i < 30000 ? \"many\" : \"few\") \"/type=u8/n=\" i \",gpu,\" ($2)
    }" >"$1/check.csv"
}

rows() { grep -c "$1" "$2/report/index.html"; }

checked old 'i >= 29000 && i < 30000 ? "fail" : "pass"'
exits 0 report old
has old/report/index.html 'Only [0-9,]+ cases are listed'
has old/report/index.html 'a fault in 1000 of 30,000 cases'
(($(rows '<tr data-cell' old) <= 20000)) || fail "too many cases are listed"
(($(rows '<tr data-cell.*many/type=u8/n=29[0-9][0-9][0-9]' old) == 1000)) || fail "a fault is not listed"
(($(rows '<tr data-cell.*few/' old) == 5)) || fail "a small routine lost its cases"

checked new '"fail"'
exits 0 report new --baseline old
has new/report/index.html '29,005 broken'
has new/report/index.html 'Only 20,000 cases of a verdict are listed'
(($(rows '<tr' new) < 41000)) || fail "too many cases are listed"
