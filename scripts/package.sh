#!/usr/bin/env bash
# Make the tarball and the .deb, and print their paths
source "$(dirname "$0")/common.bash"

need "${BUILD_PACKAGES[@]}" dpkg-dev file
build release
packages=$root/build/release/packages
rm -rf "$packages"
quietly cpack --config "$root/build/release/CPackConfig.cmake"
ls "$packages"/*.tar.gz "$packages"/*.deb
