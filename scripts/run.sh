#!/usr/bin/env bash
# Build papillon and run it with the given arguments
source "$(dirname "$0")/common.bash"

need "${BUILD_PACKAGES[@]}"
build release papillon papi_shared papi_sim matmul
exec "$root/build/release/bin/papillon" "$@"
