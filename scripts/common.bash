# Shared by the commands of ./dev. Progress goes to stderr, which leaves stdout to the program.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

BUILD_PACKAGES=(gcc libc6-dev cmake ninja-build pkg-config libxxhash-dev libpfm4-dev libjansson-dev
    libdw-dev)
# The traced source is a Valgrind tool for x86-64.
[[ $(uname -m) != x86_64 ]] || BUILD_PACKAGES+=(valgrind)
# shellcheck disable=SC2034  # for the scripts that source this one
TEST_PACKAGES=("${BUILD_PACKAGES[@]}" libcmocka-dev g++ gfortran default-jdk-headless linux-perf
    libomp-dev)
[[ -z ${PAPILLON_OCC_ORACLE:-} ]] || TEST_PACKAGES+=(python3)

# install_packages PACKAGE...: as root, or through sudo. Others are not asked for a password.
install_packages() {
    local sudo=()
    if ((EUID != 0)); then
        command -v sudo >/dev/null || return
        [[ " $(id -Gn) " =~ \ (sudo|wheel|admin)\  ]] || sudo -nv 2>/dev/null || return
        sudo=(sudo)
    fi
    echo "dev: installing missing packages: $*" >&2
    quietly "${sudo[@]}" apt-get update &&
        quietly "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y --no-install-recommends "$@"
}

# need PACKAGE...: installs the Debian packages that are missing. If it cannot, it names them and
# goes on, since they may be optional or installed elsewhere; but CI must leave no check out.
need() {
    if ! command -v dpkg-query >/dev/null; then
        echo "dev: this is not Debian; make sure that you have the equivalents of: $*" >&2
        return
    fi
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    if ((${#missing[@]})) && ! install_packages "${missing[@]}"; then
        echo "dev: these packages are missing, and this user cannot install them: ${missing[*]}" >&2
        [[ -z ${CI:-} ]] || return 1
        echo "dev: going on without them; see \"Without root\" in docs/installing.md" >&2
    fi
}

# from_conda_forge NAME PACKAGE...: installs what Debian lacks in build/conda/NAME, once, and prints
# that folder. It needs no root. Without micromamba it says so and fails.
from_conda_forge() {
    local folder=$root/build/conda/$1 packages="${*:2}"
    if [[ $(cat "$folder/packages" 2>/dev/null) != "$packages" ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "dev: micromamba is needed, to install from conda-forge: $packages" >&2
            return 1
        fi
        echo "dev: installing from conda-forge in build/conda/$1: $packages" >&2
        rm -rf "$folder"
        quietly micromamba create -y -p "$folder" --override-channels -c conda-forge "${@:2}" || return
        echo "$packages" >"$folder/packages"
    fi
    echo "$folder"
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || { echo "$output" >&2; return 1; }
}

# One more than the cores, since some jobs wait.
JOBS=$(($(nproc) + 1))

# configure PRESET: always anew, so that parts whose packages have arrived since are found. It says
# which parts are left out whenever that changes.
configure() {
    local tree=$root/build/$1 generator=Ninja output left_out
    if [[ -f $tree/Makefile ]] || ! command -v ninja >/dev/null; then
        generator="Unix Makefiles"
    fi
    if ! output=$(cmake -S "$root" --preset "$1" -G "$generator" 2>&1 </dev/null); then
        echo "$output" >&2
        echo "dev: the build needs at least a C compiler, CMake 3.21, Ninja or Make, and xxhash.h" >&2
        return 1
    fi
    left_out=$(sed -n 's/^-- Papillon:/dev:/p' <<<"$output")
    [[ -z $left_out || $left_out == "$(cat "$tree/left-out" 2>/dev/null)" ]] || echo "$left_out" >&2
    echo "$left_out" >"$tree/left-out"
}

# build PRESET [TARGET...]
build() {
    local targets=("${@:2}")
    [[ -d $root/build/$1 ]] || echo "dev: building in build/$1" >&2
    configure "$1"
    if ! quietly cmake --build "$root/build/$1" -j $JOBS --target "${targets[@]:-all}"; then
        cat "$root/build/$1/left-out" >&2 # perhaps the target itself
        return 1
    fi
}

# run_tests TREE [CTEST_OPTION...]
run_tests() {
    ctest --test-dir "$1" --output-on-failure --no-tests=error -j $JOBS "${@:2}"
}
