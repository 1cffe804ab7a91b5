# shellcheck shell=bash
# Sourced by tests that need hand-made runs.

# made_run FOLDER DAY [KEY,VALUE...]: bench.csv comes from standard input.
made_run() {
    mkdir -p "$1"
    printf '%s\n' key,value format,1 "started,$(date -u -d "2026-01-01 + $2 days" +%FT%TZ)" "${@:3}" >"$1/run.csv"
    cat >"$1/bench.csv"
}

# medians CASE=NS...: a bench.csv with nothing but the needed columns.
medians() {
    echo median_ns,backend,case
    local pair
    for pair; do echo "${pair##*=},gpu,${pair%=*}"; done
}
