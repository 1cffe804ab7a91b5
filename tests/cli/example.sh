#!/usr/bin/env bash
# Usage: example.sh build KEEP CMAKE BUILD SOURCE [OPTION...]   builds the example as its how-to says, into KEEP
#        example.sh check KEEP                                  checks and sweeps it on the GPU
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"
plugin=$2/example.so

build() {
    local cmake=$1 tree=$2 source=$3
    # nvcc's command lines do not survive a quote in a path.
    cd "$scratch"
    "$cmake" --install "$tree" --component headers --prefix "$scratch/prefix" >output 2>&1 || fail "installing"
    cp -r "$source" copy
    "$cmake" -S copy -B copy/build -DCMAKE_PREFIX_PATH="$scratch/prefix" "${@:4}" >output 2>&1 || fail "configuring"
    "$cmake" --build copy/build >output 2>&1 || fail "building"
    install -D copy/build/example.so "$plugin"

    exits 0 info --backend "$plugin"
    has output '^Backend example .*device memory'
    has output 'convert_fp16'
    has output 'block128 block512'
}

check() {
    need_backend gpu
    exits 0 check convert_fp16 --backend "$plugin" --out checked
    has checked/check.csv ',example,block128,.*,pass,'
    has checked/check.csv ',example,block512,.*,pass,'
    exits 0 sweep convert_fp16/type=f32/cn=1/rows=512/cols=512 --backend "$plugin" --out swept
    has swept/sweep.csv ',example,block512,'
}

case $1 in
build) build "${@:3}" ;;
check) check ;;
*) exit 2 ;;
esac
