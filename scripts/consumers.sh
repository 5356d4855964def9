#!/usr/bin/env bash
# Unpack the tarball elsewhere, and build and run a program against it in every supported way
source "$(dirname "$0")/common.bash"

need git
tarball=$("$root/dev" package | grep '\.tar\.gz$')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
prefix=$scratch/prefix
mkdir "$prefix"
tar -xf "$tarball" -C "$prefix" --strip-components 1
cp -r "$root/packaging/consumer" .

# The kernel accounts page faults even where it forbids perf_event_open.
declare -A event=([measured]=rusage:::page_faults [simulated]=PAPI_TOT_INS)

# expect LABEL PATTERN COMMAND...
expect() {
    local output
    if ! output=$("${@:3}" 2>&1) || [[ ! $output =~ $2 ]]; then
        echo "FAILED $1: $output" >&2
        exit 1
    fi
    echo "ok $1"
}

# counts LABEL ORIGIN PROGRAM...
counts() {
    expect "$1, $2" "^${event[$2]} [1-9][0-9]* $2\$" "${@:3}" "${event[$2]}"
}

# with_pkg_config PROGRAM [--static]
with_pkg_config() {
    local flags
    read -ra flags < <(PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig \
        pkg-config --cflags --libs "${@:2}" papi sde)
    cc -o "$1" consumer/consumer.c "${@:2}" "${flags[@]}" -Wl,--fatal-warnings
}

# with_cmake LABEL OPTION...
with_cmake() {
    quietly cmake -G Ninja -S consumer -B "$1" "${@:2}"
    quietly ninja -C "$1" shared static simulated
    counts "$1" measured "$1/shared"
    counts "$1, static" measured "$1/static"
    counts "$1" simulated "$1/simulated"
}

with_pkg_config dynamic
counts pkg-config measured env LD_LIBRARY_PATH="$prefix/lib" ./dynamic
counts pkg-config simulated env LD_LIBRARY_PATH="$prefix/lib/papillon/sim:$prefix/lib" ./dynamic
with_pkg_config static --static
counts "pkg-config, fully static" measured ./static

with_cmake find_package -DCMAKE_PREFIX_PATH="$prefix"
# A clone has only what is committed.
with_cmake FetchContent -DPAPILLON_URL="file://$root" \
    -DPAPILLON_COMMIT="$(git -C "$root" rev-parse HEAD)"

stat=(stat --format json -e)
expect "papillon stat, measured" '"value": *[1-9].*"quality": *"exact"' \
    "$prefix/bin/papillon" "${stat[@]}" "${event[measured]}" -- ls
expect "papillon stat, simulated" '"value": *[1-9].*"quality": *"simulated"' \
    "$prefix/bin/papillon" --sim power9 "${stat[@]}" "${event[simulated]}" -- ls
