#!/usr/bin/env bash
# Test on POWER and Arm under QEMU: cross [ppc64le|power9|power10|arm64|ppc64]... [TEST]...
source "$(dirname "$0")/common.bash"

work=$root/build/cross
ppc64=$work/ppc64

# What qemu-user cannot run, or runs on the host's kernel and page size.
GUEST_TESTS=(validate perf/conformance_kernel perf/kernel perf/hardware api/kernel system/hal system/machine system/signals
    system/rusage_real bindings/devices sim/processes cli/kernel)

# The machines that boot Debian's kernel. With -icount a guest's clock follows its instructions, so
# the host's load changes no result. At 4 ns an instruction, a tick is a million of them, which is
# how late QEMU's Arm may raise an overflow. The functions below find their machine in `guest`.
# shellcheck disable=SC2034
declare -A power9=(
    [processor]=ppc64le [debian]=ppc64el [triplet]=powerpc64le-linux-gnu [static]=ON
    [kernel]=linux-image-powerpc64le [console]=hvc0 [emulator]=qemu-system-ppc
    [boot]="qemu-system-ppc64 -cpu power9
        -M pseries,x-vof=on,cap-cfpc=broken,cap-sbbc=broken,cap-ibs=broken,cap-ccf-assist=off"
    [tests]="perf/power perf/libpfm"
) arm64=(
    [processor]=aarch64 [debian]=arm64 [triplet]=aarch64-linux-gnu [static]=OFF
    [kernel]=linux-image-cloud-arm64 [console]=ttyAMA0 [emulator]=qemu-system-arm
    [boot]="qemu-system-aarch64 -cpu neoverse-n1 -M virt"
    [tests]="perf/neoverse perf/archive perf/libpfm sampling/kernel"
)
# The same build on POWER10's driver, for its presets.
declare -A power10
for key in "${!power9[@]}"; do
    power10[$key]=${power9[$key]/-cpu power9/-cpu power10}
done
# shellcheck disable=SC2034
power10[only]=perf/power

step() { echo "dev: $* (at $SECONDS s)" >&2; }

# choose_guest NAME
choose_guest() {
    declare -gn guest=$1
    target_root=$work/root/${guest[debian]} # Debian's packages for it, unpacked
    build=$work/${guest[processor]}
}

# apt with lists of its own, which leaves dpkg and the system's architectures alone.
target_apt() {
    "$1" -o APT::Architecture="${guest[debian]}" -o APT::Architectures="${guest[debian]}" \
        -o Dir::Cache="$work/apt" -o Dir::State::Lists="$work/apt/lists" \
        -o Dir::State::status=/dev/null -o Acquire::Languages=none \
        -o APT::Sandbox::User="$(id -un)" "${@:2}"
}

unpack_target_packages() (
    [[ ! -d $target_root/usr/include/elfutils ]] || return 0
    step "unpacking packages for ${guest[debian]}"
    rm -rf "$work/apt" "$target_root"
    mkdir -p "$work"/{apt/{lists/partial,root},root}
    cd "$work/apt"
    quietly target_apt apt-get update
    kernel=$(target_apt apt-cache depends "${guest[kernel]}" | awk '/Depends:/ {print $2}')
    quietly target_apt apt-get download busybox-static libcmocka0 libcmocka-dev libjansson4 \
        libjansson-dev libpfm4 libpfm4-dev libdw{1,-dev} libelf{1,-dev} zlib1g liblzma5 libbz2-1.0 \
        "$kernel"
    for package in busybox*.deb *lib*.deb; do
        dpkg-deb -x "$package" root
    done
    dpkg-deb --fsys-tarfile linux-image*.deb | tar -x -C root --wildcards './boot/vmlinu[xz]-*'
    mv root "$target_root"
    rm -r "$work/apt"
)

# cross_configure PROCESSOR [CMAKE_OPTION...]
cross_configure() {
    step "building in build/cross/$1"
    quietly cmake -S "$root" -B "$work/$1" -G Ninja --toolchain "$root/cmake/$1-toolchain.cmake" \
        -DPAPILLON_WERROR="${CI:-}" "${@:2}"
}

# build_for_guest [TARGET...]
build_for_guest() {
    need gcc libc6-dev cmake ninja-build libxxhash-dev qemu-user "gcc-${guest[triplet]}" \
        "libc6-dev-${guest[debian]}-cross"
    unpack_target_packages
    cross_configure "${guest[processor]}" -DPAPILLON_TARGET_ROOT="$target_root" \
        -DPAPILLON_STATIC="${guest[static]}"
    quietly ninja -C "$build" "$@"
}

check_ppc64le() {
    choose_guest power9
    need {g++,gfortran}-"${guest[triplet]}"
    build_for_guest all
    step "running the tests on ppc64le"
    run_tests "$build"
}

# The target that builds a guest's test.
target_of() {
    if [[ $1 == validate ]]; then echo papillon-validate; else echo "test_${1/\//_}"; fi
}

# make_initramfs GUEST TEST...
# The build and the sources keep their paths in the guest, because the tests have them compiled in.
make_initramfs() (
    files=$work/guest
    rm -rf "$files"
    mkdir -p "$files"/{bin,dev,lib,proc,sys,tmp}
    install "$root/tests/cross/guest.sh" "$files/init"
    printf 'BUILD=%q\nGUEST=%s\nTESTS="%s"\n' "$build" "$1" "${*:2}" >"$files/settings"
    find "$target_root" -path '*/bin/busybox' -exec cp {} "$files/bin" \;
    cp "/usr/${guest[triplet]}"/lib/{ld*.so.?,lib{c.so.6,m.so.6,gcc_s.so.1}} \
        "$target_root"/usr/lib/*/lib{cmocka.so.0,jansson.so.4,pfm.so.4,{dw,elf}.so.1} \
        "$target_root"/lib/*/lib{z.so.1,lzma.so.5,bz2.so.1.0} "$files/lib"
    ln -s lib "$files/lib64"
    # The chosen tests, and whatever else is built beside the tests for them to run or load.
    chosen=()
    for test in "${@:2}"; do
        chosen+=(-o -name "$(target_of "$test")")
    done
    find "$build"/{bin,lib*,tests} -name CMakeFiles -prune -o -xtype f -executable \
        \( ! -name 'test_*' "${chosen[@]}" \) -exec cp -P --parents -t "$files" {} +
    cp -R --parents "$root/tests/system/fixtures" "$files"
    cd "$files"
    find . | cpio --quiet -o -H newc -R 0:0 >"$work/initramfs"
)

# check_guest GUEST [TEST...]
check_guest() {
    choose_guest "$1"
    local tests=("${@:2}") targets=() test boot
    ((${#tests[@]})) || read -ra tests <<<"${guest[only]:-${GUEST_TESTS[*]} ${guest[tests]}}"
    for test in "${tests[@]}"; do
        targets+=("$(target_of "$test")")
    done
    build_for_guest "${targets[@]}"
    need "${guest[emulator]}" cpio
    make_initramfs "$1" "${tests[@]}"
    step "booting $(basename "$target_root"/boot/vmlinu*) on the emulated $1"
    read -ra boot <<<"${guest[boot]//$'\n'/ }"
    timeout --foreground 900 "${boot[@]}" -m 2G -icount shift=2,sleep=off \
        -nodefaults -nic none -display none -serial stdio -no-reboot \
        -kernel "$target_root"/boot/vmlinu* -initrd "$work/initramfs" \
        -append "console=${guest[console]} loglevel=1 panic=-1" </dev/null |
        stdbuf -oL tr -d '\r' | tee "$work/$1.log"
    grep -qx 'guest failures: none' "$work/$1.log"
}

# Debian has no libraries for it, so this also shows that libc and xxhash.h are enough.
check_ppc64() {
    need cmake ninja-build libxxhash-dev qemu-user gcc-powerpc64-linux-gnu libc6-dev-ppc64-cross
    cross_configure ppc64 -DPAPILLON_TESTS=OFF
    quietly ninja -C "$ppc64"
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

parts=() chosen_tests=()
for argument; do
    case $argument in
        ppc64le | power9 | power10 | arm64 | ppc64) parts+=("$argument") ;;
        kernel) parts+=(power9 power10 arm64) ;;
        validate | ?*/?*) chosen_tests+=("$argument") ;;
        *)
            echo "usage: ./dev cross [ppc64le|power9|power10|arm64|ppc64]... [validate|FOLDER/TEST]..." >&2
            exit 2
            ;;
    esac
done
if ((${#parts[@]} == 0)); then
    parts=(power9 power10 arm64)
    ((${#chosen_tests[@]})) || parts=(ppc64le "${parts[@]}" ppc64)
fi
mkdir -p "$work"
for part in "${parts[@]}"; do
    case $part in
        ppc64*) "check_$part" ;;
        *) check_guest "$part" "${chosen_tests[@]}" ;;
    esac
done
step "cross: passed"
