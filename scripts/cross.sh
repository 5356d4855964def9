#!/usr/bin/env bash
# Test on POWER under QEMU: cross [ppc64le|kernel|ppc64]...
source "$(dirname "$0")/common.bash"

work=$root/build/cross
target_root=$work/root # Debian's ppc64el packages, unpacked
ppc64le=$work/ppc64le
ppc64=$work/ppc64

# What qemu-user cannot run, or runs on the host's kernel and page size.
GUEST_TESTS=(perf/conformance_kernel perf/power9 perf/kernel api/kernel system/hal system/machine
    system/signals system/rusage_real bindings/devices sim/processes cli/kernel)

step() { echo "dev: $* (at $SECONDS s)" >&2; }

# apt with lists of its own, which leaves dpkg and the system's architectures alone.
target_apt() {
    "$1" -o APT::Architecture=ppc64el -o APT::Architectures=ppc64el -o Dir::Cache="$work/apt" \
        -o Dir::State::Lists="$work/apt/lists" -o Dir::State::status=/dev/null \
        -o Acquire::Languages=none -o APT::Sandbox::User="$(id -un)" "${@:2}"
}

unpack_target_packages() (
    [[ ! -d $target_root ]] || return 0
    step "unpacking packages for ppc64el"
    rm -rf "$work/apt"
    mkdir -p "$work"/apt/{lists/partial,root}
    cd "$work/apt"
    quietly target_apt apt-get update
    kernel=$(target_apt apt-cache depends linux-image-powerpc64le | awk '/Depends:/ {print $2}')
    quietly target_apt apt-get download busybox-static libcmocka0 libcmocka-dev libjansson4 \
        libjansson-dev libpfm4 libpfm4-dev "$kernel"
    for package in busybox*.deb lib*.deb; do
        dpkg-deb -x "$package" root
    done
    dpkg-deb --fsys-tarfile linux-image*.deb | tar -x -C root --wildcards './boot/vmlinux-*'
    mv root "$target_root"
    rm -r "$work/apt"
)

# cross_build ARCHITECTURE [CMAKE_OPTION...]
cross_build() {
    step "building in build/cross/$1"
    quietly cmake -S "$root" -B "$work/$1" -G Ninja --toolchain "$root/cmake/$1-toolchain.cmake" \
        -DPAPILLON_WERROR="${CI:-}" "${@:2}"
    quietly ninja -C "$work/$1"
}

build_ppc64le() {
    need gcc libc6-dev cmake ninja-build libxxhash-dev qemu-user libc6-dev-ppc64el-cross \
        {gcc,g++,gfortran}-powerpc64le-linux-gnu
    unpack_target_packages
    cross_build ppc64le -DPAPILLON_TARGET_ROOT="$target_root" -DPAPILLON_STATIC=ON
}

check_ppc64le() {
    build_ppc64le
    step "running the tests on ppc64le"
    ctest --test-dir "$ppc64le" --output-on-failure --no-tests=error -j "$(nproc)"
}

# The build and the sources keep their paths in the guest, because the tests have them compiled in.
make_initramfs() (
    guest=$work/guest
    rm -rf "$guest"
    mkdir -p "$guest"/{bin,dev,lib64,proc,sys,tmp}
    cp "$root/tests/cross/guest.sh" "$guest/init"
    chmod +x "$guest/init"
    printf 'BUILD=%q\nTESTS="%s"\n' "$ppc64le" "${GUEST_TESTS[*]}" >"$guest/settings"
    find "$target_root" -path '*/bin/busybox' -exec cp {} "$guest/bin" \;
    cp /usr/powerpc64le-linux-gnu/lib/{ld64.so.2,lib{c.so.6,m.so.6,gcc_s.so.1}} \
        "$target_root"/usr/lib/*/lib{cmocka.so.0,jansson.so.4,pfm.so.4} "$guest/lib64"
    ln -s lib64 "$guest/lib"
    files=("$ppc64le"/{bin,libexec,lib/papillon,lib/*.so*,tests/{system/*.so,cli/workload}}
        "$root/tests/system/fixtures")
    for test in "${GUEST_TESTS[@]}"; do
        files+=("$ppc64le/tests/${test%/*}/test_${test/\//_}")
    done
    cp -R --parents "${files[@]}" "$guest"
    cd "$guest"
    find . | cpio --quiet -o -H newc -R 0:0 >"$work/initramfs"
)

# With -icount the guest's clock follows its instructions, so the host's load changes no result.
check_kernel() {
    build_ppc64le
    need qemu-system-ppc cpio
    local programs=("${GUEST_TESTS[@]/\//_}")
    quietly ninja -C "$ppc64le" "${programs[@]/#/test_}"
    make_initramfs
    step "booting $(basename "$target_root"/boot/vmlinux-*) on an emulated POWER9"
    timeout --foreground 900 qemu-system-ppc64 -cpu power9 -m 2G -icount shift=2,sleep=off \
        -M pseries,x-vof=on,cap-cfpc=broken,cap-sbbc=broken,cap-ibs=broken,cap-ccf-assist=off \
        -nodefaults -nic none -display none -serial stdio -no-reboot \
        -kernel "$target_root"/boot/vmlinux-* -initrd "$work/initramfs" \
        -append 'console=hvc0 loglevel=1 panic=-1' </dev/null | tr -d '\r' | tee "$work/guest.log"
    grep -qx 'guest failures: none' "$work/guest.log"
}

# Debian has no libraries for it, so this also shows that libc and xxhash.h are enough.
check_ppc64() {
    need cmake ninja-build libxxhash-dev qemu-user gcc-powerpc64-linux-gnu libc6-dev-ppc64-cross
    cross_build ppc64 -DPAPILLON_TESTS=OFF
    local emulator=(qemu-ppc64 -L /usr/powerpc64-linux-gnu) machine
    for machine in linux power9 bgq; do
        step "validating the simulated $machine machine on ppc64"
        "${emulator[@]}" "$ppc64/libexec/papillon-validate-sim" --sim "$machine" >"$work/tap" ||
            { cat "$work/tap" && return 1; }
        tail -n 1 "$work/tap"
    done
    step "decoding a sensor image on ppc64"
    bash "$root/tests/cross/decode.sh" "$ppc64" "${emulator[@]}"
}

(($#)) || set -- ppc64le kernel ppc64
for part; do
    [[ $part =~ ^(ppc64le|kernel|ppc64)$ ]] ||
        { echo "usage: ./dev cross [ppc64le|kernel|ppc64]..." >&2 && exit 2; }
done
mkdir -p "$work"
for part; do
    "check_$part"
done
step "cross: passed"
