#!/usr/bin/env bash
# Usage: nightly_fitted.sh NARROW_BACKEND CLOCK
# A night with filters also compares the cases that were fitted to its backend, which `list` does not know.
# shellcheck source=tests/cli/steered.sh
source "$(dirname "${BASH_SOURCE[0]}")/steered.sh"

# The plug-in leaves the clock alone, so the times are real, and the second night may end either way.
steering=(OMP_NUM_THREADS=1)
night=(nightly --level quick --seconds 0.001 'knn/*nq=1024/nt=1024/*' knn/type=u8/norm=hamming/len=32/nq=4/nt=4)
ends 0 'no earlier night' "${night[@]}"
"${night[@]}" >output 2>&1 || true
cat "$history"/*/against/*/compare.csv >compared
has compared '^knn/type=u8/norm=hamming/len=32/nq=1024/nt=1024/k=2,narrow,'
