#!/usr/bin/env bash
# Usage: headers.sh C_COMPILER
# The public headers compile without a warning as C and C++, and define only their own macros.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/cli/common.sh
source "$here/../cli/common.sh"
cc=$1 include=$here/../../include
export LC_ALL=C

# user_of HEADER DEFINING_FILE...: a file that includes the header alone, and uses each DEFAULTS of those files.
user_of() {
    echo "#include <cvparity/$1>"
    echo 'int main(void) {'
    sed -nE 's/^#define CVP_(\w+)_DEFAULTS .*/{ cvp_\L\1\E_args args = CVP_\1_DEFAULTS; (void)args; }/p' "${@:2}" |
        sed 's/settings_args/settings/'
    echo 'return 0; }'
}

# compiles STANDARD FILE...
compiles() {
    "$cc" -x "${1//[0-9]/}" -std="$1" -Wall -Wextra -Wconversion -Wshadow -pedantic -Werror -fsyntax-only \
        -I "$include" "${@:2}" >output 2>&1 || fail "as $1"
}

for header in "$include"/cvparity/*.h; do
    user_of "${header##*/}" "$header" >"alone_${header##*/}.c"
done
user_of cvparity.h "$include"/cvparity/*.h >all.c
has all.c 'cvp_knn_args args = CVP_KNN_DEFAULTS'
compiles c99 alone_*.c
compiles c11 all.c
compiles c17 all.c

printf '#include <stdbool.h>\n#include <stdint.h>\n' | "$cc" -x c -dM -E - | sort >standard
"$cc" -dM -E -I "$include" all.c | sort | comm -13 standard - >output
has output '^#define CVP_VERSION '
if grep -vE '^#define (CVP|CVPARITY)_' output; then fail "those macros lack the prefix"; fi
number() { sed -n "s/^#define CVP_VERSION_$1 //p" output; }
has output "^#define CVP_VERSION \"$(number MAJOR)\\.$(number MINOR)\\.$(number PATCH)\"\$"

if ! echo | "$cc" -x c++ -fsyntax-only - 2>/dev/null; then
    echo "There is no C++ compiler, so only C was tried"
    exit 77
fi
compiles c++11 alone_*.c
for standard in c++14 c++17 c++20; do
    compiles $standard all.c
done
