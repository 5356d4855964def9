#!/usr/bin/env bash
# Prints papillon's commands, and fails if the man page or the completion lacks one of their options.
# shellcheck source=../../src/cli/papillon.bash
source "$SOURCE/src/cli/papillon.bash"
status=0

# completes LINE REPLY WORD...: the words are those of the line, as bash splits them.
completes() {
    COMP_LINE="papillon $1" COMP_WORDS=(papillon "${@:3}")
    COMP_POINT=${#COMP_LINE} COMP_CWORD=$(($# - 2))
    _papillon
    [[ " ${COMPREPLY[*]} " == *" $2 "* ]] || { echo "not completed: $1" >&2; status=1; }
}

offers() {
    completes "$*" "${*: -1}" "$@"
}

completes 'stat -e a,rusage:::pe' peak_memory stat -e a,rusage ::: pe
completes '--sim=linux explain PAPI_TOT_C' PAPI_TOT_CYC --sim = linux explain PAPI_TOT_C
completes '--sim=linux explain msr/t' msr/tsc/ --sim = linux explain msr/t
completes 'report --format=h' html report --format = h

for command in $(papillon --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
    printf '%s ' "$command"
    offers "$command"
    section=$(sed -n "s/\\\\-/-/g; /^\.SS \"$command /,/^\.S[SH] /p" "$SOURCE/src/cli/papillon.1")
    [[ $section ]] || { echo "not in the man page: $command" >&2; status=1; }
    for option in $(papillon "$command" --help | grep -oP '^  (-\w, |    )?\K--(?!help)[a-z-]+'); do
        offers "$command" "$option"
        [[ $section == *"$option"* ]] || { echo "not in the man page: $command $option" >&2; status=1; }
    done
done
exit $status
