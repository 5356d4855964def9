#!/usr/bin/env bash
# Runs papillon-validate as built, on each library: program.sh BUILD_FOLDER
set -euo pipefail
build=$1
validate=$build/bin/papillon-validate
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
unset PAPILLON_SIM PAPILLON_SIM_SOURCE PAPILLON_SYSROOT LD_LIBRARY_PATH

# expect STATUS PATTERN COMMAND...
expect() {
    local status=0
    "${@:3}" >"$scratch/output" 2>&1 || status=$?
    if ((status != $1)) || ! grep -qE "$2" "$scratch/output"; then
        echo "${*:3} gave status $status; expected $1, and a line like $2, in:"
        cat "$scratch/output"
        exit 1
    fi
}

expect 0 '^# machine: simulated bgq$' "$validate" --sim bgq
expect 0 '^# machine: simulated power9$' env PAPILLON_SIM=power9 "$validate"
for node in skylake-sp sapphire-rapids alder-lake zen4 grace; do
    expect 0 '^ok .* PAPI_BR_INS over .*: 800000,' "$validate" --sim $node
done
expect 0 '^ok .* PAPI_TOT_INS over .*: 6400000,' env LD_LIBRARY_PATH="$build/lib/papillon/sim" "$validate"
expect 2 'linux, power9' "$validate" --sim vax

# On the real machine, only checks that do not depend on its load.
steady=(--skip '*PAPI_*' --skip '*passes' --skip '*spinning' --skip '*sleeps' --skip '*perf::*')
expect 0 '^ok .* sde:::validate::steps .*: 1000,' \
    env PAPILLON_SYSROOT="$scratch" "$validate" "${steady[@]}" --skip 'rusage*'

mkdir -p "$scratch/sys/firmware/opal/exports"
"$build/bin/papillon-occ-blockgen" run=1 image="$scratch/sys/firmware/opal/exports/occ_inband_sensors"
expect 1 '^not ok .* PWRSYS:occ=0 advances: stale' \
    env PAPILLON_SYSROOT="$scratch" "$validate" "${steady[@]}"
