#!/usr/bin/env bash
# Usage: deb.sh BUILD
# Makes the packages of a finished build, installs the .deb, uses it, and removes it. Where it cannot be installed, or
# would replace a cvparity that is there, it is unpacked instead.
folder=$(realpath "$1")
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/../../scripts/setup.sh"
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

# Compressing the kernels takes most of the time, so the two are made side by side.
cpack --config "$folder/CPackConfig.cmake" -G TGZ -B "$scratch/tarball" >tarball.log 2>&1 &
succeeds cpack --config "$folder/CPackConfig.cmake" -G DEB -B "$scratch/packages"
wait $! || fail "making the tarball: $(<tarball.log)"
deb=$(echo "$scratch"/packages/cvparity_*.deb)

dpkg-deb --field "$deb" Depends >depends
for package in libc6 libcsv libexpat libpng libjpeg zlib; do
    has depends "$package"
done
if grep -iE 'opencv|nvidia|cuda|npp|cublas' depends >output; then fail "the .deb depends on a peer or on CUDA"; fi

dpkg-deb --fsys-tarfile "$deb" | tar -t | sed -n 's|^\./usr/||p' | sort >in_deb
tar -tf "$scratch"/tarball/cvparity-*.tar.gz | cut -d / -f 2- | sort >in_tarball
succeeds diff <(grep . in_deb) <(grep . in_tarball)
has in_deb '^share/man/man1/cvparity.1$'

if ! dpkg --status cvparity >/dev/null 2>&1 && { ((EUID == 0)) || sudo -n true 2>/dev/null; }; then
    trap 'apt_get purge -y cvparity >/dev/null; rm -rf "$scratch"' EXIT
    succeeds apt_get install -y --no-install-recommends "$deb"
    use_installed /usr
    say "The .deb was installed and used"
else
    dpkg-deb --extract "$deb" "$scratch/unpacked"
    search_prefix "$scratch/unpacked/usr"
    use_installed "$scratch/unpacked/usr"
    say "The .deb was unpacked and used, but NOT installed: that takes root, and no cvparity installed already"
fi
