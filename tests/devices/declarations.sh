#!/usr/bin/env bash
# Holds src/hal/nvml.h against NVIDIA's nvml.h, in the folder that PAPILLON_NVML_INCLUDE names.
set -euo pipefail
here=$(dirname "$0")

if [[ -z ${PAPILLON_NVML_INCLUDE:-} ]]; then
    echo "SKIPPED: PAPILLON_NVML_INCLUDE names no folder with nvml.h; './dev integration' runs this"
    exit 77
fi
cc -fsyntax-only -Wall -Werror -Wno-deprecated-declarations -I"$here/../../src" \
    -isystem "$PAPILLON_NVML_INCLUDE" "$here/declarations.c"
echo "our declarations agree with $PAPILLON_NVML_INCLUDE/nvml.h"
