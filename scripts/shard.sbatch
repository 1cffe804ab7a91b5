#!/usr/bin/env bash
# One task of scripts/fleet: shard.sbatch SCRIPTS PROGRAM FOLDER SHARDS -- COMMAND ARGUMENT... [-- COMMAND ARGUMENT...]
#
# Leaves FOLDER/I (the run), I.log and, last of all, I.status, because Slurm reports only one exit code for an array.
set -euo pipefail
scripts=$1 program=$2 shard=$SLURM_ARRAY_TASK_ID/$4 out=$3/$SLURM_ARRAY_TASK_ID
shift 4
exec >>"$out.log" 2>&1
# shellcheck source=scripts/runs.sh
source "$scripts/runs.sh"

echo "shard $shard on $HOSTNAME"
rm -f -- "$out.status"

# Sets `ending`. A must-pass check keeps what an earlier attempt did with this build, card and driver.
run_commands() {
    local status=0 code command
    while (($#)); do
        shift
        command=()
        while (($#)) && [[ $1 != -- ]]; do
            [[ ! $1 =~ ^--must-pass(=|$) ]] || command+=(--keep-finished)
            command+=("$1")
            shift
        done
        code=0
        "$program" "${command[@]}" --shard "$shard" --out "$out" || code=$?
        if ((code == 2 || code > 3)) || ! has_finished "$out" "${command[0]}"; then
            ending="stopped $code"
            return
        fi
        ((status == 1 || code == 0)) || status=$code
    done
    ending="finished $status"
}

# It goes where merge looks for faults. No table is ever without its run.csv, so a kill here hides none.
set_attempt_aside() {
    local earlier
    mkdir -p -- "$out/earlier"
    earlier=$(mktemp -d "$out/earlier/attempt-XXXXXX")
    cp -- "$out/run.csv" "$earlier"
    find "$out" -mindepth 1 -maxdepth 1 ! -name earlier ! -name run.csv -exec mv -t "$earlier" -- {} +
    rm -- "$out/run.csv"
    echo "an earlier attempt is set aside in $earlier"
}

has_run_before=
[[ ! -e $out/run.csv ]] || has_run_before=yes
run_commands "$@"
# The folder is refused if its other commands had another kind of node.
if [[ $ending == 'stopped 2' && -n $has_run_before ]]; then
    set_attempt_aside
    run_commands "$@"
fi
echo "$ending" >"$out.status"
[[ $ending == finished* ]] || exit 3
exit "${ending#* }"
