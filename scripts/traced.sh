#!/usr/bin/env bash
# Hold the traced source against Cachegrind and against itself: traced [repeats|misses|speed]...
source "$(dirname "$0")/common.bash"

checks=("$@")
(($#)) || checks=(repeats misses speed)
for check in "${checks[@]}"; do
    if [[ ! $check =~ ^(repeats|misses|speed)$ ]]; then
        echo "dev: there is no check '$check'; choose from: repeats misses speed" >&2
        exit 2
    fi
done
if [[ $(uname -m) != x86_64 ]]; then
    echo "SKIPPED: the traced source needs x86-64"
    exit 0
fi

need "${TEST_PACKAGES[@]}" valgrind
build release papillon traced_plain traced_marked
papillon=$root/build/release/bin/papillon
plain=$root/build/release/tests/traced/plain
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
status=0

# report CONDITION FORMAT VALUE...: a row that ends with whether the awk condition holds.
report() {
    local verdict=ok
    awk "BEGIN { exit !($1) }" || { verdict=FAILED status=1; }
    # shellcheck disable=SC2059
    printf "$2  %s\n" "${@:3}" "$verdict"
}

calculate() { awk "BEGIN { print $1 }"; }

# stat_values MACHINE EVENTS COMMAND...: the values, on one line.
stat_values() {
    "$papillon" --sim "$1" --source traced stat --format csv -e "$2" -- "${@:3}" |
        awk -F, '/^PAPI_/ { printf "%s ", $2 } END { print "" }'
}

# region_values MACHINE PADDING: the report, from an environment that is longer by that much.
region_values() {
    PADDING=$(printf "%0$2d" 0) "$papillon" --sim "$1" --source traced run \
        -e PAPI_TOT_CYC,PAPI_TOT_INS,PAPI_L1_LDM,PAPI_BR_MSP "${plain%/*}/marked" |
        grep -E 'walk|PAPI_' | cksum
    rm -r papi_hl_output
}

check_repeats() {
    echo "Different results in ten runs"
    local events=PAPI_TOT_CYC,PAPI_TOT_INS,PAPI_L1_DCM,PAPI_L1_ICM,PAPI_L2_TCM,PAPI_BR_MSP
    local machine run results
    for machine in linux power9; do
        results=$(for run in {1..10}; do stat_values $machine $events "$plain" sort 20000; done |
            sort -u | wc -l)
        report "$results == 1" "  %-7s %-32s %d" $machine "stat" "$results"
    done
    for machine in linux power9 bgq; do
        results=$(for run in {1..10}; do region_values $machine $((run * 701)); done | sort -u | wc -l)
        report "$results == 1" "  %-7s %-32s %d" $machine "a region, environment growing" "$results"
    done
}

# cachegrind LINE_SIZE COMMAND...
cachegrind() {
    quietly valgrind --tool=cachegrind --cache-sim=yes --branch-sim=yes --cachegrind-out-file=out \
        --I1="32768,8,$1" --D1="32768,8,$1" --LL="$(($1 == 64 ? 1048576 : 524288)),$((1024 / $1)),$1" "${@:2}"
}

# cachegrind_sum EVENT...: of the latest run.
cachegrind_sum() {
    awk -v wanted=" $* " '/^events:/ { split($0, names) }
        /^summary:/ { for (i = 2; i <= NF; i++) if (index(wanted, " " names[i] " ")) sum += $i }
        END { printf "%d\n", sum }' out
}

compare() {
    local change
    change=$(calculate "100 * ($4 - $5) / $5")
    report "$change <= 1 && $change >= -1" "  %-7s %-13s %-3s %10d %10d %+7.3f %%" "$@" "$change"
}

check_misses() {
    echo "Data misses: traced, Cachegrind's for the same caches, and the difference"
    local -A line_size=([linux]=64 [power9]=128)
    local machine work l1 l2
    for machine in linux power9; do
        for work in "rows 2000" "columns 2000" "multiply 400" "sort 1000000"; do
            read -r l1 l2 < <(stat_values $machine PAPI_L1_DCM,PAPI_L2_DCM "$plain" "${work% *}" "${work#* }")
            cachegrind "${line_size[$machine]}" "$plain" "${work% *}" "${work#* }"
            compare $machine "$work" L1 "$l1" "$(cachegrind_sum D1mr D1mw)"
            compare $machine "$work" L2 "$l2" "$(cachegrind_sum DLmr DLmw)"
        done
    done
}

cpu_seconds() {
    local TIMEFORMAT='%U + %S'
    calculate "$({ time "$@" >/dev/null 2>&3; } 3>&2 2>&1)"
}

check_speed() {
    echo "CPU seconds, best of 5 in turn: native, no models, all models, Cachegrind; its ratio to the two"
    local work command native none all theirs
    for work in "rows 6000" "columns 4000" "multiply 400" "sort 1000000"; do
        command=("$plain" "${work% *}" "${work#* }")
        for _ in {1..5}; do
            echo "$(cpu_seconds "${command[@]}")" \
                "$(cpu_seconds "$papillon" --source traced stat -o out -e PAPI_TOT_INS "${command[@]}")" \
                "$(cpu_seconds "$papillon" --source traced stat -o out -e PAPI_TOT_CYC "${command[@]}")" \
                "$(cpu_seconds cachegrind 64 "${command[@]}")"
        done >rounds
        read -r native none all theirs < <(for column in 1 2 3 4; do
            cut -d ' ' -f $column rounds | sort -g | sed -n 1p
        done | xargs)
        report "$theirs >= 2 * $none && $theirs >= $all" "  %-13s %6.3f %6.2f %6.2f %6.2f %6.2f %6.2f" \
            "$work" "$native" "$none" "$all" "$theirs" "$(calculate "$theirs / $none")" \
            "$(calculate "$theirs / $all")"
    done
}

for check in "${checks[@]}"; do
    case $check in
    repeats) check_repeats ;;
    misses) check_misses ;;
    speed) check_speed ;;
    esac
done
((status == 0))
