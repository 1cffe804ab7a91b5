#!/usr/bin/env bash
# Usage: binaries.sh BUILT LIBRARY_FOLDER
# Clients and plug-ins built against the headers of 1.0, of today and of a later release work with one another.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/cli/common.sh
source "$here/../cli/common.sh"
built=$1 today=$2 grown=$1/grown

# with LIBRARY_FOLDER PROGRAM [ARGUMENT...]
with() {
    LD_LIBRARY_PATH=$1${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} "$built/$2" "${@:3}" >output 2>&1 || fail "$2 with $1"
}

version=$("$CVPARITY" --version | cut -d ' ' -f 2)
for age in frozen today grown; do
    with "$today" "client_$age"
    has output "^$version\$"
    with "$grown" "client_$age"
    has output '^grown$'
done

# The grown library does read the field, so it was zero above. Today's refuses what it would have to ignore.
with "$grown" grown_caller 7
has output 'the appended field is 7$'
with "$today" grown_caller 7
has output '^code 2, sum 0: .*newer'
with "$today" grown_caller 0
has output '^code 0, sum 7:'

check_plugin() {
    exits 0 check hist_even/type=u8/rows=5/cols=37/drill=none,sequence,refusals,threads --backend "$built/$1.so" --out "$2"
    for variant in auto divide look-up; do
        [ "$(grep -c ",frozen,$variant,strict,default,pass," "$2/check.csv")" = 4 ] || fail "$1: $variant did not pass"
    done
}
for age in frozen today grown; do
    check_plugin "plugin_$age" "$age"
done
CVPARITY=$built/grown_program check_plugin plugin_frozen later

with "$today" grown_loader "$built/plugin_frozen.so"
has output '^frozen 0, count_non_zero 0, look-up 0$'
