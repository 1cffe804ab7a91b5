# shellcheck shell=bash disable=SC2034,SC2154
# Sourced by scripts/nightly, whose variables it shares: compares a run with earlier nights.

# What runs must share to be compared: the card's model, or else the processor's, and the backends without versions.
series_of() {
    local machine
    machine=$(run_fact "$1" device)
    echo "${machine:-$(run_fact "$1" cpu)}"
    run_fact "$1" bench.backends | sed -E 's/"//g; s/(^|; )([^ ]*)[^;]*/\1\2/g'
}

# choose_baselines HISTORY RUN: sets `baselines` to the last three finished runs of its series, the latest first.
# They are those of its own card, if that has any. Older ones follow for the cases that those three did not time.
choose_baselines() {
    choose_runs "$1" "$2" "$(run_fact "$2" uuid)"
    ((${#baselines[@]})) || choose_runs "$1" "$2" ''
}

# timed_cases RUN: sorted.
timed_cases() {
    [[ ! -f $1/bench.csv ]] || LC_ALL=C awk -F, '$4 == "pass" { print $1 }' <"$1/bench.csv" | LC_ALL=C sort -u
}

# choose_runs HISTORY RUN UUID: an empty UUID stands for any card.
choose_runs() {
    local series started folder unmatched left
    series=$(series_of "$2")
    unmatched=$(timed_cases "$2")
    baselines=()
    while ((${#baselines[@]} < 3 || (${#unmatched} > 0 && ${#baselines[@]} < 6))) && IFS= read -r -d '' folder; do
        folder=${folder#* }
        if [[ $(run_fact "$folder" finished) == yes && -z $(run_fact "$folder" shard) &&
            (-z $3 || $(run_fact "$folder" uuid) == "$3") &&
            $(series_of "$folder") == "$series" ]]; then
            left=$(LC_ALL=C comm -23 <(echo "$unmatched") <(timed_cases "$folder"))
            if ((${#baselines[@]} < 3)) || [[ $left != "$unmatched" ]]; then
                baselines+=("$folder")
            fi
            unmatched=$left
        fi
    done < <(
        for folder in "$1"/*; do
            [[ ! -L $folder ]] && started=$(run_fact "$folder" started) && printf '%s %s\0' "$started" "$folder"
        done | LC_ALL=C sort -rzV
    )
}

# verdicts TABLE...: prints "CASE VERDICT RATIO" for each row of each compare.csv.
verdicts() {
    local table
    for table; do
        LC_ALL=C awk -F, '
            { gsub(/"[^"]*"/, "") } # quoted text may hold commas, and is never an id or a verdict
            NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
            { print $column["case"], $column["verdict"], $column["ratio"] }' <"$table"
    done
}

# cases_with_verdict VERDICT TABLE
cases_with_verdict() { verdicts "$2" | awk -v wanted="$1" '$2 == wanted { print $1 }' | LC_ALL=C sort -u; }

# count_timed TABLE...: how many cases had two times to compare.
count_timed() { verdicts "$@" | awk 'NF == 3 && !seen[$1]++ { count++ } END { print count + 0 }'; }

# cases_mostly_slower TABLE...: slower than on most of the nights that timed them, so one odd night decides nothing.
cases_mostly_slower() {
    verdicts "$@" | awk '
        NF == 3 { votes[$1] += $2 == "slower" ? 1 : -1 }
        END { for (id in votes) if (votes[id] > 0) print id }' | LC_ALL=C sort
}

# compare_with_baselines RUN [ARGUMENT...]: writes RUN/against/NAME for each baseline, and lists them in `tables`.
compare_with_baselines() {
    local baseline out
    tables=()
    for baseline in "${baselines[@]}"; do
        out=$1/against/${baseline##*/}
        say "Comparing with ${baseline##*/}"
        step "$program" compare "$baseline" "$@" --history "$history" "${compare_options[@]}" --out "$out"
        # 3 with a table means that the two runs have no case in common.
        if ((code <= 1 || code == 3)) && [[ -s $out/compare.csv ]]; then
            tables+=("$out/compare.csv")
        else
            record 3 "the comparison with ${baseline##*/} failed"
        fi
    done
}

# record_cases STATUS WHAT FILE: sums up a list of cases, if it has any.
record_cases() {
    local cases
    mapfile -t cases <"$3"
    ((${#cases[@]})) || return 0
    record "$1" "${#cases[@]} $2 (${cases[0]}${cases[1]:+, ...})"
}

measure_again() {
    local again=$run/again runner=(here) own=$device
    [[ -z $card ]] || own=$(run_fact "$run" bench.command | sed -n 's/.* --device \([0-9]*\) .*/\1/p')
    local bench=(bench "${backend_options[@]}" ${own:+"--device=$own"} "${bench_options[@]}" --cases "$run/suspects.txt")
    say "Measuring the slower cases again"
    if [[ -n $shards ]]; then
        runner=(on_fleet 1)
    fi
    tables=()
    if "${runner[@]}" "$again" "${bench[@]}"; then
        compare_with_baselines "$again" --cases "$run/suspects.txt"
    fi
    if ((${#tables[@]} == 0)); then
        record_cases 3 "slower, and not judged a second time" "$run/suspects.txt"
        return
    fi
    cases_mostly_slower "${tables[@]}" >"$run/slower.txt"
    LC_ALL=C comm -23 "$run/suspects.txt" "$run/slower.txt" >"$work/cleared.txt"
    record_cases 1 slower "$run/slower.txt"
    record_cases 0 "slower at first but not when measured again" "$work/cleared.txt"
}

look_for_regressions() {
    local verdict purpose chosen=()
    choose_baselines "$history" "$run"
    if ((${#baselines[@]} == 0)); then
        record 0 "no earlier night to compare with"
        return
    fi
    if ((${#selection[@]})); then
        # compare takes no lists, ranges or short ids, so it gets the filters spelt out. Only the run knows the
        # cases that were fitted to its backend.
        for purpose in check bench; do
            "$program" list --for "$purpose" "--level=$level" "${selection[@]}"
            table_cases "$run/$purpose.csv"
        done | LC_ALL=C sort -u >"$work/chosen.txt"
        chosen=(--cases "$work/chosen.txt")
    fi
    compare_with_baselines "$run" "${chosen[@]}"
    ((${#tables[@]})) || return 0
    for verdict in broken missing unclear; do
        cases_with_verdict "$verdict" "${tables[0]}" >"$work/$verdict.txt"
    done
    record_cases 1 broken "$work/broken.txt"
    record_cases 1 missing "$work/missing.txt"
    record_cases 0 unclear "$work/unclear.txt"
    cases_mostly_slower "${tables[@]}" >"$run/suspects.txt"
    if [[ -s $run/suspects.txt ]]; then
        measure_again
    else
        record 0 "nothing is slower, of $(count_timed "${tables[@]}") compared"
    fi
}
