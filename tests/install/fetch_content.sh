#!/usr/bin/env bash
# Builds a user's project that fetches cvparity from a git URL, without CUDA and, to save time, unoptimised.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

# A repository of its own holds the tree as it is now, whether or not that is committed or on a branch.
origin=$scratch/origin.git
snapshot() {
    succeeds git -C "$root" --git-dir="$origin" --work-tree="$root" -c user.name=test -c user.email=test@example.invalid \
        -c commit.gpgSign=false -c core.hooksPath=/dev/null "$@"
}
succeeds git init --bare --initial-branch=snapshot "$origin"
snapshot add --all
snapshot commit --message "The working tree"

use_with_cmake "-DGIT_URL=file://$origin" -DCVP_CUDA=OFF
do_main_job "$consumer/build/_deps/cvparity-src/datasets"

succeeds ctest --test-dir "$consumer/build" --show-only
has output '^Total Tests: 0$'
succeeds cmake --install "$consumer/build" --prefix "$scratch/unasked"
[[ ! -e $scratch/unasked ]] || fail "cvparity was installed with its parent, unasked"

succeeds cmake "$consumer/build" -DCVP_INSTALL=ON
succeeds cmake --build "$consumer/build"
succeeds cmake --install "$consumer/build" --prefix "$scratch/asked"
search_prefix "$scratch/asked"
use_with_pkg_config
echo "cvparity was fetched, built and used"
