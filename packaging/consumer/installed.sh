#!/usr/bin/env bash
# installed.sh DEB CHECKOUT: installs the package and uses it. ./dev consumers gives it a mount
# namespace of its own, so the machine keeps nothing.
set -euo pipefail
source "$(dirname "$0")/checks.bash"

if [[ $(readlink /proc/self/ns/mnt) == "$(readlink /proc/$PPID/ns/mnt)" ]]; then
    echo "installed.sh: run ./dev consumers instead" >&2
    exit 2
fi
mkdir layers
mount -t tmpfs none layers
for folder in usr etc var; do
    mkdir layers/$folder layers/$folder.work
    mount -t overlay none -o "lowerdir=/$folder,upperdir=layers/$folder,workdir=layers/$folder.work" /$folder
done
mount -t tmpfs none "$2"

expect ".deb: install" 'Setting up papillon' dpkg --install "$1"
cc consumer/consumer.c -lpapi -lsde -o from_deb
counts .deb measured ./from_deb
counts .deb simulated env LD_LIBRARY_PATH=/usr/lib/papillon/sim ./from_deb
check_command .deb papillon
