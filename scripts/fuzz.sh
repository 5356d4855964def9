#!/usr/bin/env bash
# Fuzz the parsers, a minute in all by default: fuzz [SECONDS] [TARGET...] [-LIBFUZZER_OPTION...]
source "$(dirname "$0")/common.bash"

seconds=60
targets=()
options=()
for argument; do
    if [[ $argument =~ ^[0-9]+$ ]]; then
        seconds=$((10#$argument))
    elif [[ $argument == -* ]]; then
        options+=("$argument")
    elif [[ -f $root/fuzz/$argument/CMakeLists.txt ]]; then
        targets+=("$argument")
    else
        echo "fuzz: '$argument' is neither whole seconds (0 for no limit) nor a folder in fuzz/" >&2
        exit 2
    fi
done
if ((${#targets[@]} == 0)); then
    for list in "$root"/fuzz/*/CMakeLists.txt; do
        targets+=("$(basename "$(dirname "$list")")")
    done
fi

need "${TEST_PACKAGES[@]}" clang libclang-rt-dev
tree=$root/build/fuzz
quietly cmake -S "$root" -B "$tree" --preset release -DCMAKE_C_COMPILER=clang -DPAPILLON_FUZZ=ON \
    -DCMAKE_C_FLAGS='-g -fsanitize=fuzzer-no-link' -DPAPILLON_SANITIZE=address,undefined
quietly ninja -C "$tree" "${targets[@]/#/fuzz_}"

for target in "${targets[@]}"; do
    work=$tree/fuzz/$target
    own=()
    [[ ! -f $root/fuzz/$target/options ]] || mapfile -t own <"$root/fuzz/$target/options"
    # New inputs go to the first folder, so the committed corpus stays as it is.
    mkdir -p "$work/found"
    if ! "$work/fuzz_$target" -max_total_time=$(((seconds + ${#targets[@]} - 1) / ${#targets[@]})) \
        -timeout=20 -artifact_prefix="$work/" "${own[@]}" "${options[@]}" \
        "$work/found" "$root/fuzz/$target/corpus" >"$work/log" 2>&1; then
        tail -n 60 "$work/log" >&2
        echo "fuzz: $target failed; fix it, and add the input to fuzz/$target/corpus" >&2
        exit 1
    fi
    echo "fuzz: $target: $(grep '^Done ' "$work/log"), nothing found"
done
