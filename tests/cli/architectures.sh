# shellcheck shell=bash source=tests/cli/common.sh
# What a build makes of the machine's cards and toolkit, with stand-ins for nvidia-smi and nvcc.
. "$(dirname "$0")/common.sh"
cmake=$1 source=$2
tools=$scratch/tools
mkdir "$tools"
PATH=$tools:$PATH
unset CUDAARCHS CUDACXX

cat >"$tools/nvidia-smi" <<'END'
#!/bin/sh
printf "$CARDS"
exit "${STATUS:-0}"
END
cat >"$tools/nvcc" <<'END'
#!/bin/sh
[ "$1" = --version ] && echo "Cuda compilation tools, release $RELEASE, V$RELEASE.76" && exit
printf 'compute_%s\n' 50 70 75 80 86 87 89 90
END
chmod +x "$tools"/*
cat >choose.cmake <<'END'
cmake_minimum_required(VERSION 3.22)
include(${SOURCE}/cmake/architectures.cmake)
cvp_default_architectures(nvcc chosen)
message("chosen: ${chosen}.")
END

# chooses CARDS ARCHITECTURES [OPTION]
chooses() {
    CARDS=$1 "$cmake" "-DSOURCE=$source" "${@:3}" -P choose.cmake >output 2>&1 || fail "choosing for '$1' failed"
    has output "^chosen: $2\.$"
}
chooses '8.6\n' 86
chooses '9.0\n7.5\n9.0\n8.9\n' '75;89;90'
chooses '12.0\n8.0\n10.0\n' '80;90'
chooses '6.1\n8.6\n' 86
has output 'A card is an sm_61'
chooses '' 90
lacks output 'nvidia-smi failed'
STATUS=18 chooses 'NVIDIA-SMI has failed with driver 580.9\n[N/A]\n' 90
has output 'nvidia-smi failed'
has output 'driver 580\.9'
chooses '' 80 -DCVP_CARDS_SEEN:INTERNAL=80
chooses '8.9\n' 89 -DCVP_CARDS_SEEN:INTERNAL=80

echo "cvp_refuse_old_architectures(\"\${GIVEN}\")" >>choose.cmake
chooses '' 90 '-DGIVEN=75-real;100;native'
if "$cmake" "-DSOURCE=$source" '-DGIVEN=80;52-virtual' -P choose.cmake >output 2>&1; then fail "sm_52 was accepted"; fi
has output 'cannot be built for sm_52'

# goes_on_without_gpu CARDS RELEASE MESSAGE
goes_on_without_gpu() {
    CARDS=$1 RELEASE=$2 "$cmake" -S "$source" -B "$scratch/build" -DCVP_PROGRAM=OFF -DCVP_ADAPTERS=OFF -DCVP_INSTALL=OFF \
        >output 2>&1 || fail "configuring failed"
    tr -s ' \n' ' ' <output >line
    has line "$3: building without the GPU backend"
    has "$scratch/build/compile_commands.json" 'gpu/absent\.c'
}
goes_on_without_gpu '8.6\n' 11.8 'is of CUDA 11\.8, and cvparity needs 12\.0 or later'
lacks "$scratch/build/CMakeCache.txt" '^CVP_NVCC'
goes_on_without_gpu '7.0\n' 12.0 'No card is new enough'
