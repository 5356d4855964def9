#!/usr/bin/env bash
# Has another architecture's production library decode sensor images, without cmocka.
# Usage: decode.sh BUILD_FOLDER EMULATOR...
set -euo pipefail
bin=$1/bin
emulator=("${@:2}")
capture=$(dirname "$0")/../stored/format-1/capture/node
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# expect SYSROOT EVENT VALUE
expect() {
    local value
    value=$(PAPILLON_SYSROOT=$1 "${emulator[@]}" "$bin/papi_command_line" "sensors_ppc:::$2" |
        awk '$2 == ":" {print $3}')
    echo "$2 is $value, expected $3"
    [[ $value == "$3" ]]
}

# A little-endian machine wrote this one, so the generator cannot hide a wrong byte order.
expect "$capture" PWRSYS:occ=0 653
expect "$capture" CURVDD:occ=0:value 71.250000

mkdir -p "$scratch/sys/firmware/opal/exports"
"${emulator[@]}" "$bin/papillon-occ-blockgen" sensor=PWRSYS pin=777 occ=1 sensor=CURVDD pin=4321 \
    run=1 image="$scratch/sys/firmware/opal/exports/occ_inband_sensors" values="$scratch/values"
expect "$scratch" PWRSYS:occ=0 777
expect "$scratch" CURVDD:occ=1:value 43.210000
# The sum is reported over the 2000 samples of a second.
expect "$scratch" PWRSYS:occ=0:accumulator \
    "$(awk '$2 == "PWRSYS" {printf "%d", $5 / 2000}' "$scratch/values")"
