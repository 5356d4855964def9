#!/usr/bin/env bash
# Has an installed release write one file of every kind, and keeps what it prints for each.
# Usage, as root on x86-64: record.sh PREFIX FOLDER. FOLDER/capture/node is made if it is missing.
set -euo pipefail
prefix=$(realpath "$1")
out=$(realpath -m "$2")
tests=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
chmod 755 .
PATH=$prefix/bin:$scratch:$PATH

cc -o actor "$tests/regions/actor.c" -I"$prefix/include" -L"$prefix/lib/papillon/sim" \
    -L"$prefix/lib" -Wl,-rpath,"$prefix/lib/papillon/sim:$prefix/lib" -lpapi -lsde -pthread
cc -o marked "$tests"/traced/{marked,kernels}.c -I"$prefix/include" -L"$prefix/lib" \
    -Wl,-rpath,"$prefix/lib" -lpapi
echo 'CPU,sim
EVENT,IPC,DERIVED_INFIX,N0/N1,PAPI_TOT_INS,PAPI_TOT_CYC
EVENT,CPI,DERIVED_INFIX,N1/N0,PAPI_TOT_INS,PAPI_TOT_CYC' >ratios.csv

# compare FOLDER OLD NEW
compare() {
    mkdir -p "$1"
    for format in csv json; do
        papillon diff --format $format "$2" "$3" >"$1/diff.$format"
    done
}

# keep NAME: takes the region files of the latest run.
keep() {
    local folder=$out/regions/$1
    mkdir -p "$folder/files"
    for file in papi_hl_output/*; do
        sed 's/"host":"[^"]*"/"host":"node"/' "$file" >"$folder/files/${file##*/}"
    done
    rm -r papi_hl_output
    for format in csv json; do
        papillon report --format $format "$folder/files" >"$folder/report.$format"
    done
    compare "$folder" "$folder/files" "$folder/files"
}

# regions NAME MACHINE EVENTS ARGUMENT...
regions() {
    papillon --sim "$2" run -q -e "$3" "${@:4}" || [[ $1 == terminated ]]
    keep "$1"
}

# ranks NAME MACHINE EVENTS: three ranks, of which the last works longest.
ranks() {
    for rank in 0 1 2; do
        PMI_RANK=$rank PMI_SIZE=3 PMI_JOBID=7 papillon --sim "$2" run -q -e "$3" -- \
            actor +solve $((rank + 2))000000000 -solve
    done
    keep "$1"
}

# stat NAME COMMAND...
stat() {
    mkdir -p "$out/stat/$1"
    "${@:2}" >"$out/stat/$1/result.json"
    compare "$out/stat/$1" "$out/stat/$1/result.json" "$out/stat/$1/result.json"
}

cpu=PAPI_TOT_INS,PAPI_TOT_CYC
clock=perf::TASK-CLOCK
energy=sensors_ppc:::PWRSYS:occ=0:energy
nested=(actor +main 1000 +step 200 '?step' -step +step 600 -step -main)
threads=(actor +work 1000 -work thread '[' +work 3000 -work ']')
levels=(actor level 1.5 +a 10 level 2.25 -a +a 10 level 4.5 -a)

regions detail linux $cpu,PAPI_FP_OPS -- "${nested[@]}"
regions aggregate linux $cpu,PAPI_FP_OPS --aggregate -- "${nested[@]}"
regions grown linux $cpu,PAPI_FP_OPS -- actor +main 1000 +step 900 -step +more 50 -more -main
regions threads linux PAPI_FP_OPS,$clock -- "${threads[@]}"
regions threads-aggregate linux PAPI_FP_OPS,$clock --aggregate -- "${threads[@]}"
ranks ranks linux PAPI_FP_OPS,$clock
regions double linux sde:::Actor::level -- "${levels[@]}"
regions double-threads linux sde:::Actor::level -- actor level 1 +a 10 level 3.5 -a \
    thread '[' +a 10 level 4.25 -a ']'
regions instant linux sde:::Actor::level=instant -- "${levels[@]}"
regions instant-aggregate linux sde:::Actor::level=instant --aggregate -- "${levels[@]}"
regions energy power9 $energy,sensors_ppc:::PWRSYS:occ=0=instant -- actor +a 2000000000 -a
ranks energy-ranks power9 $energy
regions multiplexed linux $cpu,PAPI_FP_INS,PAPI_BR_INS,PAPI_LD_INS,PAPI_SR_INS,PAPI_L1_DCM \
    --multiplex -- actor +a 1000000000 -a
regions unfinished linux PAPI_TOT_INS -- actor +main +step 10 -step +step 5
regions terminated linux PAPI_TOT_INS -- actor +main +step 10 -step 5 raise 15
regions bgq bgq $cpu -- actor +a 1000 -a
PAPI_USER_EVENTS_FILE=ratios.csv regions ratio linux IPC,CPI -- \
    actor +busy 1000 -busy +idle -idle +busy 3000 -busy
papillon --source traced run -q -e $cpu,PAPI_L1_DCM -- marked
keep traced
papillon run -q -e $clock,perf::PAGE-FAULTS,rusage:::cpu_time -- marked
keep measured

json=(stat --format json)
stat measured papillon "${json[@]}" true
stat user-mode setpriv --reuid 65534 --regid 65534 --clear-groups papillon "${json[@]}" true
stat absent papillon "${json[@]}" -e perf::PAGE-FAULTS,PAPI_TOT_CYC true
stat simulated papillon --sim linux "${json[@]}" -e $cpu true
stat repeated papillon --sim linux "${json[@]}" -r 3 -e $cpu true
stat energy papillon --sim power9 "${json[@]}" sleep 0.2
stat traced papillon --source traced "${json[@]}" true
PAPI_USER_EVENTS_FILE=ratios.csv stat ratio papillon --sim linux "${json[@]}" -e IPC,CPI true
papillon --sim linux stat --format csv -r 3 -e $cpu true >"$out/stat/repeated/another.csv"

compare "$out/changes/regions" "$out/regions/detail/files" "$out/regions/grown/files"
compare "$out/changes/stat" "$out/stat/simulated/result.json" "$out/stat/repeated/result.json"

[[ -d $out/capture/node ]] || papillon --sim power9 capture "$out/capture/node"
cd "$out/capture"
for format in csv json; do
    PAPILLON_SYSROOT=node papillon sensors --format $format >sensors.$format
done
