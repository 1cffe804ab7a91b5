# shellcheck shell=bash
# Sourced by the scripts: finds or installs dependencies, configures and builds.

root=$(realpath -- "$(dirname "${BASH_SOURCE[0]}")/..")
build=$root/build
cmake_options=()
# shellcheck disable=SC2034
installed_program= # an installation has a file that sets it
# shellcheck source=/dev/null
[[ ! -f $root/scripts/installed.sh ]] || source "$root/scripts/installed.sh"
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
IFS=: read -r -a prefixes <<<"${CMAKE_PREFIX_PATH:-}"
for prefix in "${prefixes[@]}"; do
    PATH=$PATH:$prefix/bin
done

say() { printf '\n== %s\n' "$*"; }
note() { printf 'note: %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }

# die STATUS MESSAGE, with the program's exit codes: 2 for a wrong call, 3 for a run that cannot be completed.
die() {
    printf '%s: %s\n' "${0##*/}" "$2" >&2
    exit "$1"
}

# The comment at the top of a script is its help.
show_help() {
    sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
    exit 0
}

need_value() { [[ -n ${2:-} ]] || die 2 "$1 needs a value"; }
refuse_argument() { die 2 "unknown argument '$1'; see --help"; }

# Makes `program` an absolute path. A bare name is a file in the current folder, or else is looked for in PATH.
resolve_program() {
    [[ $program == */* || -f $program ]] || program=$(type -P -- "$program" || printf %s "$program")
    [[ -f $program && -x $program ]] || die 2 "'$program' is not a program; build it, or name it with --program"
    [[ $program == /* ]] || program=$PWD/$program
}

# Prints the path of a CUDA tool, which is often installed outside PATH.
find_cuda_tool() {
    PATH=$PATH:${CUDA_PATH:-${CUDA_HOME:-/usr/local/cuda}}/bin:/usr/local/cuda/bin command -v "$1"
}

find_nvcc() { find_cuda_tool "${CUDACXX:-nvcc}"; }

# can_link HEADER FUNCTION FLAG: builds a program, so it does not matter how the library was installed.
can_link() {
    local compiler flags=() multiarch prefix
    read -r -a compiler <<<"${CC:-cc}"
    multiarch=$("${compiler[@]}" -print-multiarch 2>/dev/null) || multiarch=
    for prefix in "${prefixes[@]}"; do
        flags+=("-I$prefix/include" "-L$prefix/lib" "-L$prefix/lib64" "-L$prefix/lib/$multiarch")
    done
    {
        printf '#include <%s>\n' setjmp.h stdarg.h stddef.h stdint.h stdio.h "$1"
        printf 'int main(void) { volatile uintptr_t address = (uintptr_t)%s; return !address; }\n' "$2"
    } | "${compiler[@]}" "${flags[@]}" -x c - "$3" -o /dev/null 2>/dev/null
}

# Whether what a Debian package would provide is already usable.
provided() {
    case $1 in
    gcc) can_link omp.h omp_get_max_threads -fopenmp ;;
    libc6-dev) can_link math.h sqrt -lm ;;
    g++) has "${CUDAHOSTCXX:-g++}" ;;
    make) has make || has ninja ;;
    libcsv-dev) can_link csv.h csv_init -lcsv ;;
    libexpat1-dev) can_link expat.h XML_ParserCreate -lexpat ;;
    opencv-data) [[ -d ${CVPARITY_CASCADES:-/usr/share/opencv4/haarcascades} ]] ;;
    libcmocka-dev) can_link cmocka.h _cmocka_run_group_tests -lcmocka ;;
    libpng-dev) can_link png.h png_access_version_number -lpng ;;
    libjpeg-dev) can_link jpeglib.h jpeg_std_error -ljpeg ;;
    zlib1g-dev) can_link zlib.h gzopen -lz ;;
    libomp-dev) compgen -G "$(dirname "$(realpath "$(command -v clang-tidy)")")/../lib*/clang/*/include/omp.h" >/dev/null ;;
    dpkg-dev) has dpkg-shlibdeps ;;
    gnuplot-nox) has gnuplot ;;
    nvidia-cuda-toolkit) find_nvcc >/dev/null ;;
    *) has "$1" || [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null) == installed ]] ;;
    esac
}

apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@")
    if ((EUID == 0)); then
        "${command[@]}"
    elif [[ -t 0 ]]; then
        sudo "${command[@]}"
    else
        sudo -n "${command[@]}"
    fi
}

# Tries to install those of the packages that are missing. Callers decide what they cannot do without.
install_missing() {
    local missing=() package
    for package; do
        provided "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ! has apt-get || { ((EUID != 0)) && ! has sudo; }; then
        note "cannot install ${missing[*]}: that takes apt-get, and root or sudo"
        return 0
    fi
    say "Installing ${missing[*]}"
    if ((EUID != 0)) && ! apt_get --version >/dev/null; then
        note "cannot install ${missing[*]}: sudo was refused"
        return 0
    fi
    apt_get update || note "apt-get update failed; trying the package lists at hand"
    apt_get install -y --no-install-recommends "${missing[@]}" && return 0
    # One package that cannot be had must not keep out the others.
    for package in "${missing[@]}"; do
        provided "$package" || apt_get install -y --no-install-recommends "$package" || note "cannot install $package"
    done
}

require() {
    local package
    for package; do
        provided "$package" ||
            die 3 "$package is missing and could not be installed; install it, or add its prefix to CMAKE_PREFIX_PATH"
    done
}

# Libraries are found by compiling, so the compiler comes first.
install_dependencies() {
    local tools=(gcc libc6-dev make cmake)
    if find_nvcc >/dev/null; then
        tools+=(g++)
    fi
    install_missing "${tools[@]}"
    require "${tools[@]}"
    install_missing libcsv-dev libexpat1-dev libpng-dev libjpeg-dev zlib1g-dev libcmocka-dev gnuplot-nox
    require libcsv-dev libexpat1-dev libpng-dev libjpeg-dev zlib1g-dev
}

# CMake chooses the architectures from the machine's cards, and says so if they or the toolkit are too old.
configure() {
    local options=(-DCVP_CUDA=OFF) nvcc
    if nvcc=$(find_nvcc); then
        options=(-DCVP_CUDA=ON "-DCMAKE_CUDA_COMPILER=$nvcc" -UCMAKE_CUDA_ARCHITECTURES)
        [[ -z ${CUDAARCHS:-} ]] || options+=("-DCMAKE_CUDA_ARCHITECTURES=$CUDAARCHS")
    else
        note "nvcc was not found, so this build has no GPU backend"
    fi
    if provided libcmocka-dev; then
        options+=(-DCVP_TESTS=ON)
    else
        note "cmocka is missing, so the tests are not built"
        options+=(-DCVP_TESTS=OFF)
    fi
    if [[ ! -e $build/CMakeCache.txt && -z ${CMAKE_GENERATOR:-} ]] && has ninja; then
        options+=(-G Ninja)
    fi
    cmake -S "$root" -B "$build" --log-level=NOTICE "${options[@]}" "${cmake_options[@]}" ||
        die 3 "configuring failed"
}

# compile [TARGET]
compile() {
    say "Building in $build"
    configure
    cmake --build "$build" --parallel "$jobs" --target "${1:-all}" || die 3 "the build failed"
}

# Whether the built program can use a GPU. If it cannot, `no_gpu_reason` says why.
gpu_is_usable() {
    local status=0
    no_gpu_reason=$("$build/cvparity" info --require-gpu 2>&1 >/dev/null) || status=$?
    ((status == 0 || status == 77)) || die 3 "cvparity info failed with status $status: $no_gpu_reason"
    ((status == 0))
}

say_gpu_not_tested() { say "The GPU was NOT tested${no_gpu_reason:+ ($no_gpu_reason)}"; }
