#!/usr/bin/env bash
# Usage: stored.sh BUILT
# What release 1.0 stored opens whole: a run, its shards, a history, dispatch tables and waivers.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/cli/common.sh
source "$here/../cli/common.sh"
cp -r "$here"/1.0/{run,shards,history,*.csv} .
plugin=$1/plugin_frozen.so
small=hist_even/type=u8/cn=1/rows=64/cols=256/bins=256
large=hist_even/type=u8/cn=1/rows=256/cols=256/bins=256
failed=count_non_zero/type=s8/cn=1/rows=11/cols=37
waived=count_non_zero/type=s8/cn=1/rows=9/cols=37

exits 0 export run --format junit-all
has output 'tests="14" failures="1" errors="0" skipped="4"'
has output "$failed auto\"><failure .*count: is 198, and must be 400"
has output "$waived auto\"><skipped .*Negative values are passed over"
exits 0 export run --format gha
has output "$small/backend=frozen\", \"value\": 73297,"
has output "$large/backend=ref\", \"value\": 132729,"
exits 0 export run --format gbench
has output '"date": "2026-12-25T18:55:14Z"'
[ "$(grep -c '"run_type": "iteration"' output)" = 58 ] || fail "the 58 samples are not all there"
exits 0 export run --format prometheus
has output '^cvparity_run_info\{.*cpu="AMD EPYC",version="1.0.0"'
has output 'routine="count_non_zero",command="check",verdict="waived"\} 1$'
exits 0 export run --format markdown
has output 'check: 5 passed, 1 failed, 3 unsupported, 1 waived'

exits 0 report run --out site
has site/index.html 'count: is 198, and must be 400'
has site/index.html '73\.3 µs'
exits 0 report history --out trends
has trends/index.html 'Slowed down'

exits 1 compare history/1 history/8 --csv
has output "^$large,frozen,slower,3\\.040"
exits 1 trend history --csv
has output "^$large,frozen,5,3\\.0"

exits 1 merge shards/0 shards/1 --out merged
diff <(sort merged/check.csv) <(sort run/check.csv) >output || fail "the shards do not add up to the run"

exits 0 tune run --backend "$plugin" --no-confirm --out tuned
has output 'the default alone +1\.362 +1\.46 '
has tuned/table.csv '^hist_even,.*64\.\.4096,look-up$'

exits 0 list --explain --arch 90 --table gpu-table.csv knn/len=16/nq=9/nt=9 match/type=u8/len=96/nq=2000/nt=2000
has output "^knn/.*: tiled-64x32, by 'gpu-table.csv', line 3 "
has output "^match/.*: tensor-512x64, by 'gpu-table.csv', line 4 "

# Without a default of its own, the plug-in runs only where the table's rule fits.
export FROZEN_HAS_NO_DEFAULT=1
exits 0 check hist_even/type=u8/rows=64/cols=64,65,63 --backend "$plugin" --variant auto --table plugin-table.csv --out t
has t/check.csv '/cols=64/.*,pass,'
has t/check.csv '/cols=65/.*,pass,'
has t/check.csv '/cols=63/.*,unsupported,'
unset FROZEN_HAS_NO_DEFAULT

# The stored ids still mean the same data, so the known fault gives the same counts.
exits 1 check $waived $failed --backend "$plugin" --waivers waivers.csv --shrink 0 --out again
has again/check.csv "^$waived,.*,waived,.*as \"\"zero\"\".* is 153, and must be 333"
has again/check.csv "^$failed,.*,fail,.* is 198, and must be 400"
