#!/usr/bin/env bash
# No frozen file has changed, nor has a released must-pass list. If this fails, restore the file.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/cli/common.sh
source "$here/../cli/common.sh"

sha256sum "$DATASETS/must-pass/1.txt" >output
has output '^bf9324fc09fc90f8a3ead0041c9db21ba4b5d859c54f43f25a73fd87942e1859 '

(cd "$here/1.0" && find . -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum) | sha256sum >output
has output '^97f352d49e0951f1440ce96ce0fb75363c1e4d809fb4ea793314089f9aa563b6 '

(cd "$here/../.." && sha256sum --check --strict tests/compat/1.1/SHA256SUMS) >output 2>&1 ||
    fail "these files are made by scripts/freeze-cases alone:"
