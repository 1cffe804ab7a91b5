# shellcheck shell=bash
# Sourced by scripts/nightly: how a run enters a history.

# locked FOLDER COMMAND...: one at a time. The kernel frees the lock when its holder dies.
locked() {
    { exec {folder_lock}>>"$1/.lock" && flock "$folder_lock"; } || die 3 "cannot lock '$1'"
    "${@:2}"
    unlock
}

unlock() {
    [[ -n ${folder_lock:-} ]] || return 0
    flock --unlock "$folder_lock"
    exec {folder_lock}>&-
    folder_lock=
}

# open_work_folder HISTORY: sets `work` to a new hidden folder, and clears away those of nights that have died; their
# runs go to HISTORY/.unfinished. A night and all that it starts hold their folder's lock. Call it with the history
# locked, so that none is seen before its lock.
open_work_folder() {
    local folder held kept published=()
    for folder in "$1"/.night-??????; do
        flock --nonblock "$folder/lock" true || continue
        publish_faults "$folder" "$1"
        if [[ -d $folder/run ]]; then
            kept=$1/.unfinished/${folder##*/.}
            { mkdir -p -- "$1/.unfinished" && mv -T -- "$folder/run" "$kept"; } || continue
            [[ ! -f $folder/request ]] || mv -T -- "$folder/request" "$kept.request" || true
            note "the run of a night that broke off is set aside in $kept"
        fi
        rm -rf -- "$folder" || note "cannot remove $folder"
    done
    for kept in "${published[@]}"; do
        note "the faults of a night that broke off are added as $kept"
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
