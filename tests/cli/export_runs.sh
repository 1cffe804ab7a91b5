# shellcheck shell=bash
# Sourced by the tests of export: made-up runs.

awkward=$'=1+1 @all <b>&amp;"`[x](http://x.example)\\|#1\n\x01\xff\xc3é'

# made_up FOLDER FINISHED SCALE: `a` takes SCALE us, `b` 5 us without samples, `c` fails, and one has awkward texts.
made_up() {
    local cell="\"${awkward//\"/\"\"}\"" i
    mkdir "$1"
    printf '%s\n' key,value format,1 "started,2026-01-0$3T00:00:00Z" "finished,$2" "device,$cell" "commit,c$3" >"$1/run.csv"
    printf '%s\n' case,backend,variant,verdict,median_ns,low_ns,high_ns,ceiling_share,detail \
        "knn/a,gpu,auto,pass,${3}000,$(($3 * 1000 - 10)),${3}020,0.5," knn/b,gpu,tiled,pass,5000,,,, \
        "knn/c,gpu,auto,fail,1,,,,$cell" "$cell,$cell,$cell,pass,7000,,,," >"$1/bench.csv"
    echo case,backend,variant,ns >"$1/samples.csv"
    for i in 0 1 2 3 4 5 6 7 8 9; do echo "knn/a,gpu,auto,${3}00$i"; done >>"$1/samples.csv"
    echo knn/c,gpu,auto,1 >>"$1/samples.csv"
    printf '%s\n' case,backend,verdict,detail knn/a,gpu,pass, "knn/d,$cell,crash,$cell" sum/e,gpu,unsupported, >"$1/check.csv"
}

# writes FILE RUN FORMAT [OPTION...]
writes() {
    "$CVPARITY" export "$2" --format "${@:3}" >"$1" 2>output || fail "export $2 --format ${*:3}"
}

made_up old yes 1
made_up new yes 2
