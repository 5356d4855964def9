#!/bin/busybox sh
# shellcheck shell=sh
# The first process of the emulated POWER9 machine. /settings has BUILD, the ppc64le build, and
# TESTS, the test programs in it to run.
/bin/busybox --install -s /bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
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

# QEMU counts cycles and instructions; every other event reads 0.
overflow='overflow of PAPI_TOT_INS*'
check "$BUILD/bin/papillon-validate" --skip 'PAPI_BR_*' --skip 'PAPI_[LS][DR]_INS*' \
    --skip 'PAPI_LST_INS*' --skip 'PAPI_FP_INS*' --skip "$overflow" >/tmp/tap
cat /tmp/tap
# A skip of these would leave the run without its point.
for event in PAPI_TOT_CYC PAPI_TOT_INS power9::PM_INST_CMPL power9::PM_RUN_INST_CMPL; do
    grep -q "^ok [0-9]* - $event over .*, expected" /tmp/tap || failed="$failed $event"
done

echo "==== $overflow"
"$BUILD/bin/papillon-validate" --skip '[!o]*' >/tmp/tap
if grep -qE '^ *PMI: +0 ' /proc/interrupts; then
    echo "SKIPPED: this QEMU raises no performance monitor interrupt"
else
    check grep '^ok .* overflow of PAPI_TOT_INS .* calls' /tmp/tap
fi

for test in $TESTS; do
    cd "$BUILD/tests/${test%/*}" && check "./test_${test%/*}_${test#*/}"
done

echo "guest failures:${failed:- none}"
poweroff -f
