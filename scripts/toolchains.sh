#!/usr/bin/env bash
# Build and test with other tools, and without root: toolchains [newest|clang|bare]...
source "$(dirname "$0")/common.bash"

# As a user builds: no preset, Make with many jobs, and warnings that are only warnings.
check_newest() (
    need "${TEST_PACKAGES[@]}"
    tools=$(from_conda_forge newest gcc gxx gfortran cmake make valgrind xxhash jansson elfutils cmocka)
    export PATH=$tools/bin:$PATH PKG_CONFIG_PATH=$tools/lib/pkgconfig CMAKE_PREFIX_PATH=$tools
    export CC=gcc CXX=g++ FC=gfortran
    for tool in gcc cmake make valgrind; do "$tool" --version | sed -n 1p; done
    tree=$root/build/newest
    quietly cmake -S "$root" -B "$tree" -G "Unix Makefiles" -DCMAKE_MAKE_PROGRAM="$tools/bin/make"
    cmake --build "$tree" -j 16 >"$tree/log" 2>&1 || { grep -v '^\[' "$tree/log" >&2 && exit 1; }
    grep 'warning:' "$tree/log" || true
    # It would have been left out, and its tests skipped.
    if [[ $(uname -m) == x86_64 && ! -x $tree/libexec/papillon-trace-tool ]]; then
        cat "$tree/trials/Valgrind.log" >&2
        exit 1
    fi
    run_tests "$tree"
)

check_clang() {
    need "${TEST_PACKAGES[@]}" clang libclang-rt-dev
    build clang
    run_tests "$root/build/clang"
}

# A user without root, sudo or Ninja, for whom every optional part is there but cannot be built.
check_bare() (
    need "${BUILD_PACKAGES[@]}" make git
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch"
    mkdir -p bin source broken/{include/{elfutils,perfmon},lib/pkgconfig,libexec/valgrind}
    git -C "$root" ls-files -z --cached --others --exclude-standard |
        tar -c -C "$root" --null -T - | tar -x -C source
    ln -s /usr/bin/* bin
    rm -f bin/{sudo,ninja,ninja-build,dpkg-query}
    printf '#!/bin/sh\ncase $* in *ninja*|*valgrind) ;; *) echo installed ;; esac\n' >bin/dpkg-query
    chmod +x bin/dpkg-query
    for header in elfutils/libdwelf.h perfmon/pfmlib_perf_event.h jni.h cmocka.h; do
        echo '#error another release' >broken/include/$header
    done
    # This one compiles, and only the link fails.
    pkg-config --exists valgrind && touch broken/libexec/valgrind/vgpreload_core-amd64-linux.so &&
        printf 'prefix=%s\nName: Valgrind\nDescription:\nVersion: 9\nCflags: %s\nLibs: -lgcc\n' \
            "$scratch/broken" "$(pkg-config --cflags valgrind)" >broken/lib/pkgconfig/valgrind.pc
    user=()
    if ((EUID == 0)); then
        chown -hR nobody .
        user=(setpriv --reuid nobody --regid nogroup --clear-groups)
    fi
    "${user[@]}" env -i PATH="$scratch/bin" CMAKE_PREFIX_PATH="$scratch/broken" \
        source/dev run stat -e rusage:::page_faults -- true >log 2>&1 || { cat log >&2 && exit 1; }
    for line in 'cannot install them: ninja-build' 'leaving out the traced source' \
        'leaving out the taking of profiles' "leaving out the processor's own" \
        'leaving out the Java' 'leaving out the tests' 'page_faults  *[1-9]'; do
        grep -q "$line" log || { cat log >&2 && echo "toolchains: no line has: $line" >&2 && exit 1; }
    done
)

checks=("$@")
(($#)) || checks=(newest clang bare)
for check in "${checks[@]}"; do
    if [[ ! $check =~ ^(newest|clang|bare)$ ]]; then
        echo "dev: there is no toolchain '$check'; choose from: newest clang bare" >&2
        exit 2
    fi
    "check_$check"
    echo "toolchains: $check: passed (at $SECONDS s)"
done
