# shellcheck shell=bash disable=SC2154
# Sourced by scripts/release-run. A step is cut into pieces, and a piece that has ended is never run again.

# Uncompressed, the pieces are too large to carry from one machine to the next.
compress_tables() {
    find "$1" -maxdepth 1 -name '*.csv' ! -name run.csv -size +64k -exec gzip --best --no-name --force -- {} +
}

# merge compares the shards of a step, but nothing else compares one step with another.
refuse_other_build() {
    local this
    this=$("$program" --version)${rehearsal:+, rehearsal}
    [[ $this != *dirty* && $this != *unknown* ]] || this+=", checksum $(cksum <"$program")"
    [[ -s $out/build.txt ]] || echo "$this" >"$out/build.txt"
    [[ $this == "$(<"$out/build.txt")" ]] ||
        die 2 "'$out' holds pieces of $(<"$out/build.txt"), and this is $this; choose another --out"
}

begin_piece() {
    [[ -z $has_begun || -z $stop_after ]] || ((SECONDS < stop_after)) ||
        die "$((status == 1 ? 1 : 3))" "paused before $1; the same command goes on with it"
    refuse_other_build
    has_begun=yes
    say "$1, at $SECONDS s"
}

# broke_off PIECE CODE
broke_off() {
    local code=$2
    ((code == 1 || code == 2 || code == 77)) || code=3
    die "$((status == 1 ? 1 : code))" "$1 broke off with status $2; the same command tries it again"
}

# run_piece FOLDER COMMAND ARGUMENT...
run_piece() {
    local folder=$1 code=0
    if [[ $(run_fact "$folder" finished) != yes ]]; then
        begin_piece "${folder##*/}"
        "$program" "${@:2}" --out "$folder" || code=$?
        [[ $(run_fact "$folder" finished) == yes ]] || broke_off "${folder##*/}" "$code"
    fi
    compress_tables "$folder"
}

# judge NAME RUN ARGUMENT...: keeps the exit code of verify, and goes on.
judge() {
    local code=0 page
    page=$("$program" verify "${@:2}" 2>&1) || code=$?
    printf '%-9s %s\n' "$1" "${page##*$'\n'}"
    record "$code" "$1"
}

# A fault counts even if a later attempt passes. For shards, merge sees to that.
judge_attempts() {
    local attempt code
    for attempt in "$out/$1"/earlier/*/; do
        code=0
        "$program" verify "$attempt" >/dev/null 2>&1 || code=$?
        ((code != 1)) || record 1 "$attempt"
    done
}

# whole STEP COMMAND ARGUMENT...
whole() {
    run_piece "$out/$1" "${@:2}"
    judge_attempts "$1"
    judge "$1" "$out/$1"
}

# sharded STEP COUNT COMMAND ARGUMENT...: the shards may run on different cards of one model.
sharded() {
    local step=$1 count=$2 shard folders=()
    if [[ $(run_fact "$out/$step" finished) != yes ]]; then
        for ((shard = 0; shard < count; shard++)); do
            folders+=("$out/shards/$step-$shard")
            run_piece "${folders[-1]}" "${@:3}" --shard "$shard/$count"
        done
        merge_into "$out/$step" "${folders[@]}"
    fi
    compress_tables "$out/$step"
    judge "$step" "$out/$step"
}

# merge_into FOLDER RUN...: the folder is made from the runs alone, so nothing is lost with an earlier one.
merge_into() {
    rm -rf -- "$1"
    "$program" merge "${@:2}" --out "$1" >/dev/null || [[ -e $1/run.csv ]] || die 3 "$1 could not be merged"
}
