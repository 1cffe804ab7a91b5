# shellcheck shell=bash disable=SC2034,SC2154
# Sourced by scripts/nightly, whose variables it shares: runs check and bench, here or on a fleet, afresh or resumed.

# Sets `check` and `bench`.
make_commands() {
    local checked=("--level=$level" "${selection[@]}") common=("${backend_options[@]}" ${device:+"--device=$device"})
    [[ -z $must_pass ]] || checked=("--must-pass=$must_pass")
    check=(check "${common[@]}" "${check_options[@]}" "${checked[@]}")
    bench=(bench "--level=$level" "${common[@]}" "${bench_options[@]}" "${selection[@]}")
}

# name_node RUN: tells the history which cards run together, so that it misses one that drops out.
name_node() {
    local node="$HOSTNAME $device" facts
    has_several_cards || return 0
    facts=$(grep -vE '^node(_night)?,' -- "$1/run.csv")
    { printf '%s\nnode,%s\nnode_night,%s\n' "$facts" "${node//[^[:alnum:].-]/ }" "${work##*/.}" >"$work/run.csv" &&
        mv -- "$work/run.csv" "$1/run.csv"; } || die 3 "cannot write to '$1'"
}

check_and_bench() {
    if [[ -n $shards ]]; then
        say "Checking and benchmarking"
        on_fleet "$shards" "$run" "${check[@]}" -- "${bench[@]}"
    else
        say Checking
        here "$run" "${check[@]}" ${resumed:+--keep-finished} || return
        say Benchmarking
        here "$run" "${bench[@]}"
    fi
}

# Whether a command may go on with the night that broke off is for that command to say.
resume_or_begin() {
    local old
    if [[ -n $must_pass ]]; then
        printf '%q\n' "${shards:-$HOSTNAME}" "${check[@]}" "${bench[@]}" >"$work/request" ||
            die 3 "cannot write to '$work'"
    fi
    [[ -z $resume ]] || locked "$history" take_up_night "$history"
    if [[ -n $resumed ]]; then
        say "Resuming the night that broke off"
        for old in "$run"/{,*/}{against,again,suspects.txt,slower.txt}; do
            [[ -e $old ]] || continue
            mkdir -p -- "${old%/*}/earlier"
            mv -- "$old" "$(mktemp -d "${old%/*}/earlier/night-XXXXXX")"
        done
        check_and_bench && return
        ((code == 2)) || return 1
        locked "$history" publish_faults "$work" "$history"
        mv -T -- "$run" "$resumed" || die 3 "cannot set '$run' aside"
        note "that night does not fit this one, and stays in $resumed"
        resumed='' status=0 findings=() published=()
    fi
    check_and_bench
}

# finished_runs RUN COMMAND: sets `runs` to the run, or to those of its cards, if the command ran to its end there.
finished_runs() {
    local one candidates=("$1")
    if has_several_cards && [[ $1 == "$work/run" ]]; then
        candidates=("$1"/*)
    fi
    runs=()
    for one in "${candidates[@]}"; do
        [[ $1 != "$work/run" ]] || has_finished "$one" check || continue # a card may come back for bench alone
        if has_finished "$one" "$2" && [[ $(run_fact "$one" finished) == yes || $2 == check ]]; then
            runs+=("$one")
        fi
    done
}

# account RUN COMMAND WHO: records what `code` means, and fails unless the command ran to its end on some card.
account() {
    local runs
    case $code in
    1) record 1 "$3 found a fault" ;;
    2)
        [[ -n $resumed && $1 == "$work/run" ]] || die 2 "$3 refused its arguments, for the reason given above"
        return 1
        ;;
    77) die 77 "$3 found no usable CUDA device" ;;
    esac
    finished_runs "$1" "$2"
    if ((code > 3 || ${#runs[@]} == 0)); then
        record 3 "$3 broke off with status $code"
        return 1
    fi
    ((code != 3)) || record 3 "$3 skipped a case or checked nothing$(! has_several_cards || echo ', or lost a card')"
}

# here RUN COMMAND ARGUMENT...
here() {
    step "$program" "${@:2}" --out "$1"
    account "$1" "$2" "$2"
}

# on_fleet SHARDS RUN COMMAND ARGUMENT...
on_fleet() {
    step "$root/scripts/fleet" --shards "$1" --out "$2" --program "$program" "${sbatch_options[@]}" -- "${@:3}"
    account "$2" "$3" "the fleet"
}
