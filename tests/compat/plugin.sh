#!/usr/bin/env bash
# Usage: plugin.sh BUILT
# The plug-in that was written against 1.0 passes its cases and drills, in every variant.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/cli/common.sh
source "$here/../cli/common.sh"

exits 0 check hist_even/type=u8/rows=5/cols=37/drill=none,sequence,refusals,threads --backend "$1/plugin_frozen.so" --out run
for variant in auto divide look-up; do
    [ "$(grep -c ",frozen,$variant,strict,default,pass," run/check.csv)" = 4 ] || fail "$variant did not pass"
done
