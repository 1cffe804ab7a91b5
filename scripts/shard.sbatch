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
# Slurm may have requeued the task, perhaps on another kind of node.
rm -f -- "$out.status"
if [[ -e $out ]]; then
    earlier=$(mktemp -d "$out.earlier-XXXXXX")
    mv -T -- "$out" "$earlier"
    echo "an earlier attempt is set aside in $earlier"
fi

status=0
while (($#)); do
    shift
    command=()
    while (($#)) && [[ $1 != -- ]]; do
        command+=("$1")
        shift
    done
    code=0
    "$program" "${command[@]}" --shard "$shard" --out "$out" || code=$?
    if ((code > 128)) || ! has_finished "$out" "${command[0]}"; then
        echo "stopped $code" >"$out.status"
        exit 3
    fi
    ((status == 1 || code == 0)) || status=$code
done
echo "finished $status" >"$out.status"
exit "$status"
