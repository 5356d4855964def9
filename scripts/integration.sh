#!/usr/bin/env bash
# Check reports with MPICH, Open MPI, Chromium, PAPI's reader and 10,000 ranks; and NVML's header
source "$(dirname "$0")/common.bash"

need "${TEST_PACKAGES[@]}" mpich libmpich-dev openmpi-bin libopenmpi-dev chromium jq python3 time
build release papillon papi_shared papi_sim actor
tree=$root/build/release
PATH=$tree/bin:$tree/tests/regions:$PATH
unset PAPI_OUTPUT_DIRECTORY PAPILLON_REGIONS PAPILLON_SIM
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "integration: $*" >&2
    exit 1
}

# expect FILE WHAT FILTER: the jq filter must be true of the file.
expect() {
    jq -e "def near(\$n): . >= \$n and . <= \$n * 1.01; $3" "$1" >/dev/null || fail "$1: wrong $2"
}

# Both stay on shared memory and the loopback interface, and take more ranks than there are cores.
export UCX_TLS=self,sm UCX_NET_DEVICES=lo OMP_WAIT_POLICY=passive
declare -A launchers=(
    [mpich]='mpirun.mpich -launcher fork -hosts 127.0.0.1 -iface lo'
    [openmpi]='mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none --mca plm isolated
               --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo')
faults=rusage:::minor_faults

# use_mpi NAME: builds the examples with its own wrapper, in a folder of that name, and goes there.
use_mpi() {
    read -rd '' -a mpirun <<<"${launchers[$1]}" || true
    mkdir "$scratch/$1"
    cd "$scratch/$1"
    for program in imbalance hybrid; do
        quietly "mpicc.$1" -fopenmp -I"$root/include" "$root/examples/mpi/$program.c" \
            -L"$tree/lib" -lpapi -Wl,-rpath,"$tree/lib" -o $program
    done
}

# In each of 5 steps, rank r of the example faults on 1000 (r + 1) pages.
check_ranks() {
    "${mpirun[@]}" -n 2 papillon run -e $faults -- ./imbalance >/dev/null
    "${mpirun[@]}" -n 4 papillon run -e $faults -- ./imbalance >output
    [[ $(<output) == "filled 50000 pages" ]] || fail "the ranks printed: $(<output)"
    [[ $(cd papi_hl_output && echo *) == "$(echo rank_00000{0..3}.json)" ]] ||
        fail "there is not one file for each rank"

    papillon report --format json papi_hl_output* >merged.json
    expect merged.json "runs" '[.runs[].ranks] == [2, 4]'
    expect merged.json "figures" ".runs[1].regions[] | select(.name == \"work\") |
        .visits == 20 and (.values[\"$faults\"] | (.inclusive | near(50000)) and (.ranks |
        (.min | near(5000)) and (.mean | near(12500)) and (.max | near(20000)) and
        (.imbalance | . > 59 and . < 61)))"

    PAPI_OUTPUT_DIRECTORY=outside papillon run -e $faults -- "${mpirun[@]}" -n 4 ./imbalance >output
    grep -q '^4 ranks, 4 threads' output || fail "run around mpirun printed: $(<output)"

    PAPI_OUTPUT_DIRECTORY=counted \
        "${mpirun[@]}" -n 2 papillon stat -e $faults -o stat.%r.json -- ./imbalance >/dev/null
    papillon report --format json stat.*.json >merged.json
    expect merged.json "stat" "[.runs[].ranks] == [2] and .runs[0].notes == [] and
        .runs[0].regions[0].values[\"$faults\"].inclusive ==
        $(jq -s 'map(.events[0].value) | add' stat.*.json)"
}

check_profiles() {
    PAPI_OUTPUT_DIRECTORY=profiled \
        "${mpirun[@]}" -n 2 papillon profile -q -e page-faults:u:period=500 -- ./imbalance >output 2>log
    [[ $(<output) == "filled 15000 pages" ]] || fail "the profiled ranks printed: $(<output)"
    papillon report --format json papillon-profile.{0,1}.json >merged.json
    expect merged.json "profile" ".ranks == 2 and any(.rows[]; .function == \"fill_pages\") and
        .events[0].samples == $(jq -s 'map(.events[0].samples) | add' papillon-profile.*.json)"
}

# check_ending SIGNAL WHOM COMMAND...: the signal goes to the "ranks", or to the "command".
check_ending() {
    local signal=$1 whom=$2 pids job
    rm -rf ended ready
    mkfifo ready
    # A shell's background jobs would ignore SIGINT.
    PAPI_OUTPUT_DIRECTORY=ended PAPI_EVENTS=$faults \
        timeout --foreground -k 5 120 env --default-signal "${@:3}" >ready 2>log </dev/null &
    job=$!
    {
        read -ra pids || fail "the job did not start: $(<log)"
        [[ $whom == ranks ]] || pids=("$job")
        kill -s "$signal" "${pids[@]}"
        cat >/dev/null
    } <ready
    wait $job || true
    papillon report --format json ended >merged.json
    expect merged.json "report after SIG$signal to the $whom" ".runs | length == 1 and (.[0] |
        .ranks == 3 and .threads == 6 and any(.notes[]; . == \"the program was interrupted by SIG$signal\") and
        any(.regions[]; .name == \"solve\" and .unfinished == 3 and .values[\"$faults\"].inclusive))"
}

check_mpi() {
    use_mpi "$1"
    check_ranks
    check_profiles
    for signal in TERM INT XCPU HUP USR1 USR2; do
        check_ending $signal ranks "${mpirun[@]}" -n 3 papillon run -- ./hybrid
    done
    check_ending TERM command papillon run -q -- "${mpirun[@]}" -n 3 ./hybrid
    echo "integration: $1: passed"
}

# browse FOLDER: runs tests/FOLDER/check_page.js in page.html.
browse() {
    local options=()
    printf '<script>{\n%s\n}</script>\n' \
        "$(cat "$root/tests/$1/check_page.js" "$root/tests/support/browser.js")" >>page.html
    # Chromium refuses to start its sandbox as root.
    ((EUID != 0)) || options=(--no-sandbox)
    chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync \
        --disable-background-networking --disable-component-update "${options[@]}" \
        --user-data-dir="$scratch/profile" --dump-dom "file://$PWD/page.html" >dom 2>log ||
        fail "Chromium failed: $(<log)"
    grep -q '<title>page: passed' dom || fail "$(grep -m1 '<title>' dom)"
    echo "integration: Chromium, $1: passed"
}

check_pages() {
    local name='</script><img src=x>'
    PAPI_OUTPUT_DIRECTORY=names PAPI_EVENTS=PAPI_TOT_INS,PAPI_TOT_CYC \
        actor "+$name" 100 "-$name" +=1+1 200 -=1+1 +@300 -@300
    PAPI_OUTPUT_DIRECTORY=block PAPI_EVENTS=PAPI_TOT_INS PAPILLON_ALL_THREADS=1 \
        actor +a parallel 1 stuck [ parallel 1 +w yield 0 -w ] +w 100 resume 0 -w parallel 0 -a
    papillon report --format html -o page.html papi_hl_output names block \
        "$root/tests/regions/papi6"
    browse regions

    python3 "$root/tests/pictures/large_profile.py" >large.json
    quietly papillon report --format html -o page.html large.json
    browse pictures

    python3 "$root/tests/roofline/crowded.py" | papillon report --format html -o page.html -
    browse roofline

    python3 "$root/tests/cli/long_series.py" | papillon report --format html -o page.html -
    browse cli
}

# Unpacked and never installed, so that nothing links PAPI by accident.
check_papi_reader() {
    quietly apt-get download papi-tools
    dpkg-deb -x papi-tools_*.deb papi
    local writer=(python3 papi/usr/bin/papi_hl_output_writer --notation raw)
    quietly "${writer[@]}" --source papi_hl_output --type detail
    expect papi.json "ranks" '.ranks | length == 4'
    quietly "${writer[@]}" --source papi_hl_output --type summary
    expect papi_sum.json "summary" '.work | .region_count == 20 and
        (.["rusage:::minor_faults"] | (.min | near(1000)) and (.max | near(4000)))'

    for mode in detail aggregate; do
        PAPILLON_REGIONS=$mode PAPI_OUTPUT_DIRECTORY=$mode \
            PAPI_EVENTS=PAPI_TOT_INS,sde:::Actor::level=instant \
            actor level 1.5 repeat 3 [ '+solve "A"' 10 '?solve "A"' '-solve "A"' ]
        quietly "${writer[@]}" --source $mode/papi_hl_output --type summary
        expect papi_sum.json "sum in $mode mode" \
            '.["solve \"A\""].PAPI_TOT_INS | (.total? // .) == 30'
    done
    echo "integration: papi_hl_output_writer: passed"
}

# Copies of one file with 100 call paths and 4 events.
check_scale() {
    PAPI_OUTPUT_DIRECTORY=seed PAPI_EVENTS=PAPI_TOT_INS,PAPI_TOT_CYC,PAPI_FP_OPS,PAPI_LD_INS \
        PMI_RANK=0 actor +main repeat 99 [ +@i 1000 -@i ] -main
    local ranks format seconds kibibytes
    for ranks in 1000 10000; do
        mkdir "$ranks"
        awk -v ranks=$ranks -v RS='"rank":"0"' 'NR == 1 { before = $0; next } {
            for (r = 0; r < ranks; r++) {
                file = sprintf("%d/rank_%06d.json", ranks, r)
                printf "%s\"rank\":\"%d\"%s", before, r, $0 >file
                close(file)
            } }' seed/papi_hl_output/*
        for format in json html; do
            command time -o usage -f '%e %M' papillon report --format $format -o scale.$format $ranks
            read -r seconds kibibytes <usage
            echo "integration: $ranks ranks, $(du -m --apparent-size $ranks | cut -f1) MiB, as" \
                "$format: $seconds s, $((kibibytes / 1024)) MiB of memory"
            ((kibibytes * 1024 < 200000000)) || fail "that is over 200 MB"
        done
        expect scale.json "total" ".runs[0].regions[0].values.PAPI_TOT_INS.inclusive == 99000 * $ranks"
    done
}

check_nvml_header() {
    local folder
    folder=$(from_conda_forge nvml cuda-nvml-dev)
    PAPILLON_NVML_INCLUDE=$(dirname "$folder"/targets/*/include/nvml.h) \
        bash "$root/tests/devices/declarations.sh"
}

ulimit -c 0 # SIGXCPU would leave cores
check_mpi openmpi
check_mpi mpich
check_pages
check_papi_reader
check_scale
check_nvml_header
