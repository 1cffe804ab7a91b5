#!/usr/bin/env bash
# scripts/nightly on a disk that fills up at one point of the night after another.
if [[ -z ${IN_MOUNT_NAMESPACE:-} ]]; then
    private=(unshare --mount)
    ((EUID == 0)) || private+=(--map-root-user)
    "${private[@]}" mount -t tmpfs tmpfs /tmp || { echo "skipped: this takes a mount namespace" && exit 77; }
    IN_MOUNT_NAMESPACE=1 exec "${private[@]}" bash "$0" "$@"
fi
# shellcheck source=tests/cli/steered.sh
source "$(dirname "${BASH_SOURCE[0]}")/steered.sh"
mkdir disk
mount -t tmpfs -o size=8m tmpfs disk
trap 'umount disk; rm -rf "$scratch"' EXIT
history=$PWD/disk/history

ends 0 PASSED nightly "$cases"
first=("$history"/*)
before=$(digest "${first[0]}")
site=$(digest "$history-report/latest/")
page=$(getconf PAGESIZE)

# The regression must fail the night or leave it incomplete, wherever the space runs out.
for ((pages = 0; ; pages += 2)); do
    ((pages < 40)) || fail "no run was ever added"
    rm -rf disk/filler "$history"/.night-*
    fallocate -l $((($(stat -f -c %a disk) - pages) * page)) disk/filler
    code=0
    nightly STEER=slow "$cases" >output 2>&1 || code=$?
    tail -n 1 output | tee summary
    case $code in
    1) has summary '^nightly FAILED: .*1 slower' ;;
    3) has summary '^nightly INCOMPLETE' ;;
    *) fail "with $pages pages free, the night exited with $code" ;;
    esac
    [ "$(digest "${first[0]}")" = "$before" ] || fail "the first run has changed"
    [ "$(digest "$history-report/latest/")" = "$site" ] || fail "the report has changed"
    if grep -q 'nothing was added' summary; then
        holds 1 '2*'
        continue
    fi
    holds 2 '2*'
    has summary 'the report could not be written'
    runs=("$history"/*)
    has "${runs[1]}/run.csv" '^finished,yes'
    [ "$(grep -c ,pass "${runs[1]}/bench.csv")" = 3 ] || fail "the added run is not whole"
    ((code == 3)) || break
    rm -r "${runs[1]}"
done

rm disk/filler
ends 0 PASSED nightly "$cases"
[ "$(digest "$history-report/latest/")" != "$site" ] || fail "the report was not replaced"
