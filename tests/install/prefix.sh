#!/usr/bin/env bash
# Usage: prefix.sh BUILD
# Installs, moves the prefix to an awkward name, and uses it there.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
command -v pkg-config >/dev/null || exit 77
prefix="$scratch/mon préfixe"
succeeds cmake --install "$1" --prefix "$scratch/first"
mv "$scratch/first" "$prefix"
data=$prefix/share/cvparity doc=$prefix/share/doc/cvparity

search_prefix "$prefix"
use_installed "$prefix"

night=("$data/scripts/nightly" --backend ref --seconds 0.05 sum/rows=40/cols=50)
PATH=$prefix/bin:$PATH succeeds "${night[@]}" --program cvparity --history by_name
if "${night[@]}" -DCVP_CUDA=OFF >output 2>&1; then fail "an installed script took an option for CMake"; fi
has output 'WRONG CALL: .*need a checkout'

# The scripts find the program through a link to their folder or to themselves, and with share/ on another disk.
ln -s "$data/scripts" tools
ln -s "$data/scripts/nightly" linked_nightly
CDPATH=. succeeds tools/nightly "${night[@]:1}" --history by_folder
succeeds ./linked_nightly "${night[@]:1}" --history by_file
ln -s "$data/scripts/fleet" linked_fleet
PATH=$PWD/stand_in:$PATH succeeds ./linked_fleet --shards 1 --out by_link -- check sum/rows=40/cols=50 --backend ref
mv "$prefix/share" "$scratch/disk"
ln -s "$scratch/disk" "$prefix/share"
succeeds "${night[@]}" --history by_share
rm "$prefix/share"
mv "$scratch/disk" "$prefix/share"

exits 0 --version
has output "^cvparity $(pkg-config --modversion cvparity) "
if cmake "$consumer/build" -DWANTED_VERSION=99 >output 2>&1; then fail "the package passes for version 99"; fi
has output 'version: [0-9]'

# As /lib is a link to /usr/lib.
mkdir "$scratch/linked"
ln -s "$prefix"/lib* "$scratch/linked"
succeeds cmake "$consumer/build" -DWANTED_VERSION=1.0 -Ucvparity_DIR "-DCMAKE_PREFIX_PATH=$scratch/linked"
has "$consumer/build/CMakeCache.txt" '^cvparity_DIR.*/linked/'

succeeds diff -r "$root/datasets" "$data/datasets"
succeeds diff -r "$root/docs" "$doc/docs"
for file in "$doc"/{LICENSE,copyright,README.md} "$data"/adapters/{example/{example.cu,host.c},{opencv,nvidia}/waivers.csv} \
    "$prefix/share/bash-completion/completions/cvparity"; do
    succeeds test -s "$file"
done

# What the pages link to was installed with them.
while IFS=: read -r page link; do
    succeeds test -e "$doc/$(dirname "$page")/${link#](}"
done < <(cd "$doc" && grep -roE --include='*.md' '\]\([^):#]+[)#]' . | sed 's/.$//')

# The man page has each command with each of its options.
sed 's/\\-/-/g; s/\\f[BIR]//g' "$prefix/share/man/man1/cvparity.1" >manual
lacks manual '@[A-Z]+@'
has manual '^knn,$'
has manual '^\.SS check$'
for command in $("$CVPARITY" --help | awk '/^  [a-z]/ { print $1 }'); do
    awk -v name="$command" '/^\.S[SH]/ { inside = $2 == name } inside && last ~ /^\.TP/ { print $1 } { last = $0 }' \
        manual >described
    has described '^--help$'
    succeeds diff described <(options_of "$command")
done

# The program read the installed datasets, and not the checkout's.
rm "$data/datasets/descriptors/orb_query.npy"
if "$CVPARITY" check "$real_case" --backend ref --out lost >output 2>&1; then
    fail "a case passed without its dataset"
fi
has output 'mon préfixe/.*/orb_query\.npy'
