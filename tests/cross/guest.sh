#!/bin/busybox sh
# shellcheck shell=sh
# The first process of an emulated machine. /settings has GUEST, its name; BUILD, the build for it;
# and TESTS, the test programs in that to run.
/bin/busybox --install -s /bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mount -t tracefs tracefs /sys/kernel/tracing
chmod 1777 /tmp
echo 2 >/proc/sys/kernel/perf_event_paranoid # Debian lets an ordinary user count nothing
# shellcheck source=/dev/null
. /settings
export PATH=/bin PAPILLON_TEST_OWN_PMU=1
failed=
echo

# Everything can run here, so a skip of a whole program is a failure too.
check() {
    echo "==== $*"
    "$@" || failed="$failed ${1##*/}"
}

validate() {
    echo "QEMU models cycles and instructions, so the checks of other hardware events are skipped"
    check "$BUILD/bin/papillon-validate" --skip 'PAPI_BR_*' --skip 'PAPI_[LS][DR]_INS*' \
        --skip 'PAPI_LST_INS*' --skip 'PAPI_FP_INS*' "$@" >/tmp/tap
    cat /tmp/tap
}

# A skip of these checks would leave the run without its point.
require_checks() {
    for name; do
        grep -q "^ok [0-9]* - $name .*, expected" /tmp/tap || failed="$failed '$name'"
    done
}

validate_power9() {
    overflow='overflow of PAPI_TOT_INS'
    validate --skip "$overflow*"
    require_checks PAPI_TOT_CYC PAPI_TOT_INS power9::PM_INST_CMPL power9::PM_RUN_INST_CMPL

    echo "==== $overflow"
    "$BUILD/bin/papillon-validate" --skip '[!o]*' >/tmp/tap
    if grep -qE '^ *PMI: +0 ' /proc/interrupts; then
        echo "SKIPPED: this QEMU raises no performance monitor interrupt"
    else
        check grep "^ok .* $overflow .* calls" /tmp/tap
    fi
}

validate_arm64() {
    validate
    require_checks PAPI_TOT_CYC PAPI_TOT_INS 'overflow of PAPI_TOT_INS'
    check grep -x '# machine: Neoverse N1' /tmp/tap
}

# run_tests PATTERN
run_tests() {
    for test in $(echo "$TESTS" | tr ' ' '\n' | grep -E "$1"); do
        if [ "$test" = validate ]; then
            "validate_$GUEST"
        else
            cd "$BUILD/tests/${test%/*}" || failed="$failed $test"
            check "./test_${test%/*}_${test#*/}"
        fi
    done
}

run_tests .
# Arm's kernel starts with reads from user space forbidden.
user_access=/proc/sys/kernel/perf_user_access
if [ "$GUEST" = arm64 ]; then
    echo "==== again, with kernel.perf_user_access=1"
    echo 1 >$user_access || failed="$failed $user_access"
    run_tests '^(validate|perf/|api/|regions/)'
fi

echo "guest failures:${failed:- none}"
poweroff -f
