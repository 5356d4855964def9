#!/usr/bin/env bash
# Use the tarball, the .deb and FetchContent outside the checkout, in every supported way
source "$(dirname "$0")/common.bash"

need git tcl
packages=$("$root/dev" package)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
prefix=$scratch/prefix
mkdir "$prefix"
tar -xf "$(grep '\.tar\.gz$' <<<"$packages")" -C "$prefix" --strip-components 1
cp "$(grep '\.deb$' <<<"$packages")" papillon.deb
cp -r "$root/packaging/consumer" .
cc -O1 -g consumer/busy.c -o busy
# shellcheck source=../packaging/consumer/checks.bash
source consumer/checks.bash

# with_pkg_config PROGRAM [--static]
with_pkg_config() {
    local flags
    read -ra flags < <(PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig \
        pkg-config --cflags --libs "${@:2}" papi sde)
    cc -o "$1" consumer/consumer.c "${@:2}" "${flags[@]}" -Wl,--fatal-warnings
}

check_pkg_config() {
    with_pkg_config dynamic
    counts pkg-config measured env LD_LIBRARY_PATH="$prefix/lib" ./dynamic
    counts pkg-config simulated env LD_LIBRARY_PATH="$prefix/lib/papillon/sim:$prefix/lib" ./dynamic
    with_pkg_config static --static
    counts "pkg-config, fully static" measured ./static
}

# with_cmake LABEL OPTION...
with_cmake() {
    quietly cmake -G Ninja -S consumer -B "$1" "${@:2}"
    quietly ninja -C "$1"
    counts "$1" measured "$1/shared"
    counts "$1, static" measured "$1/static"
    counts "$1" simulated "$1/simulated"
}

# with_archive SOURCE OPTION...: as PAPI's users' Makefiles link it.
with_archive() {
    cc -I"$prefix/include" "consumer/$1" "$prefix/lib/libpapi.a" "${@:2}" -Wl,--fatal-warnings -o archived
}

# encodes PATTERN OPTION...: what a program that is linked so says of an event that is not built in.
encodes() {
    with_archive encode.c "${@:2}"
    expect "libpapi.a ${*:2}: an event of libpfm4" "$1" env LIBPFM_FORCE_PMU=skl ./archived ILD_STALL:LCP
}

check_archive() {
    with_archive consumer.c "$prefix/lib/libsde.a"
    counts libpapi.a measured ./archived
    with_archive consumer.c "$prefix/lib/libsde.a" -static
    counts "libpapi.a, fully static" measured ./archived
    if [[ $(uname -m) != x86_64 ]]; then
        echo "SKIPPED libpapi.a with libpfm4: the event is of x86-64"
        return
    fi
    local code='^0x(53)?0?187$' # event 0x87 and mask 1, in Intel's list
    encodes "$code"
    encodes "$code" -lpfm
    encodes "$code" -Wl,--as-needed -lpfm
    expect "libpapi.a, --as-needed: libpfm4 stays" 'NEEDED.*libpfm' readelf -d archived
    encodes "$code" -l:libpfm.a
    encodes "$code" -static -lpfm
    encodes 'link a static program with -lpfm' -static
}

# A real install, on overlays that only this check sees, and with the checkout hidden.
check_deb() {
    if ! unshare --mount true 2>/dev/null || ! grep -qw overlay /proc/filesystems; then
        echo "SKIPPED installing the .deb, which needs root and overlayfs; it is only unpacked"
        dpkg-deb -x papillon.deb deb
        check_command "unpacked .deb" "$(find "$PWD/deb" -path '*/bin/papillon')"
        return
    fi
    unshare --mount bash consumer/installed.sh papillon.deb "$root"
}

# with_module LABEL COMMAND...: the command prints the shell code that loads or unloads a module.
with_module() (
    export MODULEPATH=$scratch/modules
    eval "$("${@:2}" bash load papi)"
    cc consumer/consumer.c -lpapi -lsde -o from_module
    counts "$1" measured ./from_module
    expect "$1: programs" "^$prefix/bin/papi_avail\$" command -v papi_avail
    expect "$1: pkg-config" '^7\.2\.0\.0$' pkg-config --modversion papi
    expect "$1: PAPI_DIR" "^$prefix\$" printenv PAPI_DIR
    eval "$("${@:2}" bash unload papi)"
    expect "$1: unloading" '^$' sh -c "env | grep -F '$prefix' || true"
)

# Debian's packages of the two exclude each other, so neither is installed.
check_modules() {
    local lmod
    mkdir -p modules/papi
    ln -s "$prefix"/share/papillon/modulefiles/papi/* modules/papi
    quietly apt-get download environment-modules
    dpkg-deb -x environment-modules_*.deb unpacked
    with_module "Environment Modules" tclsh "$(find "$PWD/unpacked" -name modulecmd.tcl -type f)"
    lmod=$(from_conda_forge lmod lmod)
    LMOD_IGNORE_CACHE=1 with_module Lmod "$lmod/lmod/lmod/libexec/lmod"
}

check_pkg_config
check_archive
with_cmake find_package -DCMAKE_PREFIX_PATH="$prefix"
check_command tarball "$prefix/bin/papillon"
check_deb
check_modules
# A clone has only what is committed.
with_cmake FetchContent -DPAPILLON_URL="file://$root" \
    -DPAPILLON_COMMIT="$(git -C "$root" rev-parse HEAD)"
check_command FetchContent FetchContent/_deps/papillon-build/bin/papillon
