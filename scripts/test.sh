#!/usr/bin/env bash
# Build and run the tests: test [release|asan|tsan] [CTEST_OPTION...]
source "$(dirname "$0")/common.bash"

preset=release
if [[ ${1:--} != -* ]]; then
    preset=$1
    shift
fi
need "${TEST_PACKAGES[@]}"
build "$preset"
run_tests "$root/build/$preset" "$@"
