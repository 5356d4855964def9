#!/usr/bin/env bash
# Has an independent decoder find in generated images the values that were put in.
# Usage: oracle.sh [EMULATOR...] BLOCKGEN
set -euo pipefail
if [[ ! -f ${PAPILLON_OCC_ORACLE:-} ]]; then
    echo "SKIPPED: PAPILLON_OCC_ORACLE does not name a decoder of sensor images"
    exit 77
fi
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

while read -ra script; do
    echo "${script[*]}"
    "$@" "${script[@]}" image="$scratch/image" values="$scratch/values"
    python3 "$PAPILLON_OCC_ORACLE" "$scratch/image" | cut -f 1,3,17,18,27,28 | diff - "$scratch/values"
done <<'SCRIPTS'
load=0.7 cap=700 run=1.013 sensor=PWRVDD pin=64.2 tag=4294967200 run=0.5
firmware=master master=1 absent=0xF0 run=0.02 freeze=0 load=1 run=3
firmware=p10 occs=1 run=1 restart=0 run=0.2
SCRIPTS
