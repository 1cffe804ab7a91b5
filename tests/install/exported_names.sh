#!/usr/bin/env bash
# Usage: exported_names.sh SHARED STATIC
# Each library defines exactly the functions that the public headers declare.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

# Each declaration follows the attribute that CVP_API stands for. A plug-in defines the two entries.
cat "$root"/include/cvparity/*.h | cc -E -P -w -I "$root/include" - | tr -d '\n' |
    grep -oE 'visibility\("default"\)\)\)[^(]*' | grep -oE '[A-Za-z0-9_]+$' | grep -vxE "cvp_(backend|device)_entry" | sort -u >declared
has declared '^cvp_gpu_knn$'
if grep -v '^cvp_' declared >output; then fail "the headers declare names without the prefix"; fi

succeeds diff declared <(global_names -D "$1")
succeeds diff declared <(global_names -g "$2")

readelf -d "$1" >dynamic
has dynamic 'SONAME.*\[libcvparity\.so\.[0-9]+\]'
lacks dynamic 'NEEDED.*lib(cuda|nvidia)'
