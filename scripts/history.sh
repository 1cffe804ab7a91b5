# shellcheck shell=bash
# Sourced by scripts/nightly: how a run enters a history, and what it is compared with.

# locked FOLDER COMMAND...: one at a time. The kernel frees the lock when its holder dies.
locked() {
    local lock
    { exec {lock}>>"$1/.lock" && flock "$lock"; } || die 3 "cannot lock '$1'"
    "${@:2}"
    flock --unlock "$lock"
    exec {lock}>&-
}

# open_work_folder HISTORY: sets `work` to a new hidden folder, and clears away those of nights that have died; their
# runs go to HISTORY/.unfinished. A night and all that it starts hold their folder's lock. Call it with the history
# locked, so that none is seen before its lock.
open_work_folder() {
    local folder held kept
    for folder in "$1"/.night-??????; do
        flock --nonblock "$folder/lock" true || continue
        publish_failed_checks "$folder" "$1"
        if [[ -d $folder/run ]]; then
            kept=$1/.unfinished/${folder##*/.}
            { mkdir -p -- "$1/.unfinished" && mv -T -- "$folder/run" "$kept"; } || continue
            [[ ! -f $folder/request ]] || mv -T -- "$folder/request" "$kept.request" || true
            note "the run of a night that broke off is set aside in $kept"
        fi
        rm -rf -- "$folder" || note "cannot remove $folder"
    done
    { work=$(mktemp -d "$1/.night-XXXXXX") && exec {held}>"$work/lock" && flock "$held"; } ||
        die 3 "cannot write to '$1'"
}

# take_up_night HISTORY: makes the latest run that broke off with this night's request its own, and sets `resumed`.
# Call it with the history locked.
take_up_night() {
    local request latest=''
    for request in "$1"/.unfinished/*.request; do
        if [[ -d ${request%.request} && $(<"$request") == "$(<"$work/request")" ]]; then
            [[ -n $latest && ! $request -nt $latest ]] || latest=$request
        fi
    done
    [[ -n $latest ]] || return 0
    { mv -T -- "${latest%.request}" "$work/run" && rm -- "$latest"; } || die 3 "cannot resume '${latest%.request}'"
    # shellcheck disable=SC2034
    resumed=${latest%.request}
}

# publish RUN HISTORY: renames the run into the history, and adds it to `published`. Call it with the history locked.
publish() {
    local name target copy=1
    name=$(run_fact "$1" started)
    target=$2/${name//:/-}
    while [[ -e $target ]]; do
        target=$2/${name//:/-}_$((++copy))
    done
    # After a power cut, the name must not stand for files that never reached the disk.
    { find "$1" -exec sync {} + && mv -T "$1" "$target"; } || die 3 "cannot add the run to '$2'"
    published+=("$target")
}

# publish_failed_checks WORK HISTORY: those of runs that broke off afterwards. Call it with the history locked.
publish_failed_checks() {
    local check published
    for check in "$1"/failed-*; do
        published=()
        publish "$check" "$2"
        note "a check that failed before its night broke off is added as ${published[0]}"
    done
}

# What runs must share to be compared: the card's model, or else the processor's, and the backends without versions.
series_of() {
    local machine
    machine=$(run_fact "$1" device)
    echo "${machine:-$(run_fact "$1" cpu)}"
    run_fact "$1" bench.backends | sed -E 's/"//g; s/(^|; )([^ ]*)[^;]*/\1\2/g'
}

# choose_baselines HISTORY RUN: sets `baselines` to the last three finished runs of its series, the latest first.
# They are those of its own card, if that has any.
choose_baselines() {
    choose_runs "$1" "$2" "$(run_fact "$2" uuid)"
    ((${#baselines[@]})) || choose_runs "$1" "$2" ''
}

# choose_runs HISTORY RUN UUID: an empty UUID stands for any card.
choose_runs() {
    local series started folder
    series=$(series_of "$2")
    baselines=()
    while ((${#baselines[@]} < 3)) && IFS= read -r -d '' folder; do
        folder=${folder#* }
        if [[ $(run_fact "$folder" finished) == yes && -z $(run_fact "$folder" shard) &&
            (-z $3 || $(run_fact "$folder" uuid) == "$3") &&
            $(series_of "$folder") == "$series" ]]; then
            baselines+=("$folder")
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
