#!/usr/bin/env bash
# The device faults are caught, and stay off buffers without guard bands.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"
need_backend gpu

exits 0 selftest 'device-*' --require-gpu
has output '^12/12 faults caught$'
has output 'fail: count: was still being written'
exits 3 check set_to/rows=5/cols=7 --backend planted:device-guard-write --bare --out bare
has bare/check.csv 'unsupported.*needs guard bands'
