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

# need PACKAGE...: names the Debian packages that are missing, and installs them.
need() {
    if ! command -v dpkg-query >/dev/null; then
        echo "dev: this is not Debian; make sure that you have the equivalents of: $*" >&2
        return
    fi
    local package missing=() sudo=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "dev: installing missing packages: ${missing[*]}" >&2
    ((EUID == 0)) || sudo=(sudo)
    quietly "${sudo[@]}" apt-get update
    quietly "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends "${missing[@]}"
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

# configure PRESET: always anew, so that parts whose packages have arrived since are found.
configure() {
    quietly cmake -S "$root" --preset "$1"
}

# build PRESET [TARGET...]
build() {
    [[ -d $root/build/$1 ]] || echo "dev: building in build/$1" >&2
    configure "$1"
    quietly ninja -C "$root/build/$1" "${@:2}"
}
