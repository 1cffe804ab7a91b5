# shellcheck shell=bash
# Sourced by the tests that run on PoCL, an OpenCL driver for the CPU. They skip without it.
export POCL_CACHE_DIR=${POCL_CACHE_DIR:-$PWD/pocl-cache} # in the build folder, since a kernel takes a second to compile
# shellcheck source=tests/cli/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd
[ -e "$OCL_ICD_VENDORS" ] || exit 77
export POCL_WORK_GROUP_SPECIALIZATION=0 # else it compiles a kernel again for each size
