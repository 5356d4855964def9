#!/usr/bin/env bash
# Hold the roofline's verdicts on a large triad and OpenBLAS's dgemm to their roofs; needs an idle machine
source "$(dirname "$0")/common.bash"

if [[ $(uname -m) != x86_64 ]]; then
    echo "SKIPPED: the traced source needs x86-64"
    exit 0
fi

need "${BUILD_PACKAGES[@]}" libopenblas-dev jq
build release papillon
papillon=$root/build/release/bin/papillon
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cc -O3 -march=x86-64-v3 -g -pthread "$root/tests/roofline/loops.c" -o loops
cc -O2 -g "$root/bench/roofline/dgemm.c" -o dgemm -lopenblas
status=0

# check NAME BOUND THREADS COMMAND...: the costliest row whose name starts so has that bound.
check() {
    OPENBLAS_NUM_THREADS=$3 quietly "$papillon" roofline -q --ceilings machine.json -o result.json -- "${@:4}"
    local row verdict=ok
    row=$(jq --arg name "$1" 'first(.rows[] | select(.name | startswith($name))) // {}' result.json)
    jq -e --arg bound "$2" '.bound == $bound and .share <= 110' <<<"$row" >/dev/null || verdict=FAILED status=1
    jq -r '[.name, .threads, (.flops_per_second // 0) / 1e9, .intensity, .bound, .share] | @tsv' <<<"$row" |
        awk -F '\t' -v verdict=$verdict '{ printf "%-22s %7.1f %8.2f %10.4f %8s %5.0f %%  %s\n", $1, $2, $3, $4, $5, $6, verdict }'
}

"$papillon" roofline -q --measure -o machine.json
"$papillon" report machine.json
if jq -e '[.ceilings[].notes[]] | any(test("disturbed"))' machine.json >/dev/null; then
    echo "dev: the machine is not idle, so the shares below prove nothing" >&2
    status=1
fi

# Three arrays of twelve times the last cache in all.
elements=$(($(lscpu -B -C=ALL-SIZE | sort -n | tail -n 1) / 2))
printf '\n%-22s %7s %8s %10s %8s %7s\n' function threads Gflop/s flop/byte bound share
for threads in $(printf '%s\n' 1 "$(nproc)" | uniq); do
    check triad memory "$threads" ./loops triad "$elements" 20 "$threads"
    check dgemm_kernel compute "$threads" ./dgemm 1500 1
done
((status == 0))
