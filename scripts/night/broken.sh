# shellcheck shell=bash disable=SC2154
# Sourced by scripts/nightly: what a history learns of a night that broke off. Call these with the history locked.

broken_mark='night-that-broke-off'

# whole_rows TABLE: a power cut can leave half a row, and zeros.
whole_rows() {
    { head -z -n 1 -- "$1" | tr -d '\0' && echo; } | head -n -1 | LC_ALL=C awk '
        { row = row $0 "\n"; quoted = (quoted + gsub(/"/, "")) % 2 }
        !quoted { printf "%s", row; row = "" }'
}

# copy_results RUN COPY. The copy is marked unfinished, as its night is, and `copy_of` tells what it was made from.
copy_results() {
    local table sum
    rm -rf -- "$2" && mkdir -- "$2" || return
    for table in "$1"/{check,bench,samples}.csv; do
        [[ ! -s $table ]] || whole_rows "$table" >"$2/${table##*/}" || return
    done
    sum=$(cat -- "$1/run.csv" "$2"/*.csv | cksum) || return
    { sed 's/^finished,yes/finished,no/' -- "$1/run.csv" && echo "copy_of,$sum"; } >"$2/run.csv"
}

# publish_faults_of RUN COPY HISTORY: adds a copy of the run if it has a fault, unless the history has that copy.
publish_faults_of() {
    local verdict=0 name
    copy_results "$1" "$2" || die 3 "cannot look for faults in '$1'"
    "$program" verify "$2" >/dev/null 2>&1 || verdict=$?
    ((verdict <= 3)) || die 3 "cannot look for faults in '$1'"
    ((verdict == 1)) || return 0
    has_found_fault=yes
    name=$(run_fact "$2" started)
    ! grep -qsxF "copy_of,$(run_fact "$2" copy_of)" /dev/null "$3/${name//:/-}"*/run.csv || return 0
    [[ ! -d $1/faults ]] || cp -a -- "$1/faults" "$2" || die 3 "cannot copy '$1/faults'"
    publish "$2" "$3"
}

# publish_faults WORK HISTORY: of each run that is left there, be it a card's, a shard's or an earlier attempt's. The
# runs stay, to be resumed. Sets `has_found_fault`.
# shellcheck disable=SC2034
publish_faults() {
    local facts
    has_found_fault=
    for facts in "$1"/run/{,*/,shards/*/}{earlier/*/,}run.csv; do
        [[ -f $facts ]] || continue
        [[ $facts != "$1"/run/shards/* || ! -f $1/run/run.csv ]] || continue # merged
        publish_faults_of "${facts%/*}" "$1/copy" "$2"
    done
    rm -rf -- "$1/copy"
}

# mark_broken_night WORK HISTORY: an unfinished run without a card, by which readers know that the newest is out of date.
mark_broken_night() {
    { printf '%s\n' key,value format,1 "started,$(date -u +%FT%TZ)" finished,no >"$1/mark.csv" &&
        mkdir -p -- "$2/$broken_mark" && mv -- "$1/mark.csv" "$2/$broken_mark/run.csv"; } ||
        die 3 "cannot write to '$2'"
}

# unmark_broken_night HISTORY
unmark_broken_night() { rm -rf -- "${1:?}/$broken_mark"; }
