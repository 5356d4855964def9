#!/usr/bin/env bash
# Measure what each operation costs: bench [AREA [CASE...]]
source "$(dirname "$0")/common.bash"

areas=()
for source in "$root"/bench/*.c; do
    area=$(basename "$source" .c)
    [[ $area == bench ]] || areas+=("$area")
done
if (($#)); then
    if [[ " ${areas[*]} " != *" $1 "* ]]; then
        echo "dev: there is no benchmark '$1'; choose from: ${areas[*]}" >&2
        exit 2
    fi
    areas=("$1")
    shift
fi

need "${BUILD_PACKAGES[@]}"
[[ " ${areas[*]} " != *" ceilings "* || $(uname -m) != x86_64 ]] || need likwid
build release "${areas[@]/#/bench_}"
for area in "${areas[@]}"; do
    # 77: the program has said why it cannot run on this machine.
    "$root/build/release/bench/bench_$area" "$@" || (($? == 77))
    echo
done
