# What ./dev consumers asks of every kind of install. ./busy is busy.c, built.

# The kernel accounts page faults even where it forbids perf_event_open.
declare -A event=([measured]=rusage:::page_faults [simulated]=PAPI_TOT_INS)

# expect LABEL PATTERN COMMAND...
expect() {
    local output
    if ! output=$("${@:3}" 2>&1) || [[ ! $output =~ $2 ]]; then
        echo "FAILED $1: $output" >&2
        exit 1
    fi
    echo "ok $1"
}

# counts LABEL ORIGIN PROGRAM...
counts() {
    expect "$1, $2" "^${event[$2]} [1-9][0-9]* $2\$" "${@:3}" "${event[$2]}"
}

# check_command LABEL PAPILLON
check_command() {
    local stat=(stat --format json -e) hot=$'\nspin +busy[^%\n]*[ ~]([5-9][0-9]|100)\\.[0-9] %'
    expect "$1: stat, measured" '"value": *[1-9].*"quality": *"exact"' \
        "$2" "${stat[@]}" "${event[measured]}" -- ls
    expect "$1: stat, simulated" '"value": *[1-9].*"quality": *"simulated"' \
        "$2" --sim power9 "${stat[@]}" "${event[simulated]}" -- ls
    if "$2" "${stat[@]}" perf::TASK-CLOCK -- true >/dev/null 2>&1; then
        expect "$1: profile, sampled" "$hot" "$2" profile -n 1 -- ./busy
    else
        echo "SKIPPED $1: profile, sampled: this user may not call perf_event_open"
    fi
    if [[ $(uname -m) == x86_64 ]]; then
        expect "$1: profile, traced" "$hot" "$2" --source traced profile -n 1 -e PAPI_TOT_INS -- ./busy
    else
        echo "SKIPPED $1: profile, traced: it needs x86-64"
    fi
}
