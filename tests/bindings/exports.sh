#!/usr/bin/env bash
# exports.sh SOURCE_FOLDER LIBRARY OTHERS HEADER...
#
# The library exports what the headers declare, each Fortran subroutine in four spellings, and
# nothing else. Names that match the pattern OTHERS may be there or not.
set -euo pipefail
source_folder=$1 library=$2 others=$3

public_names() {
    printf '#include <%s>\n' "$@" | cc -E -P -I"$source_folder/include" - |
        grep -oP '\b(PAPI|papillon)_\w+(?=\((?!\*))'
    sed -n 's/^ROUTINE(\(\w*\),.*/papif_\1 papif_\1_ papif_\1__ PAPIF_\U\1/p' \
        "$source_folder/src/bindings/fortran/routines.def" | tr ' ' '\n'
}

exported_names() {
    nm -D --defined-only "$library" | awk '{print $3}' | grep -vE "^($others)"
}

if ! diff <(public_names "${@:4}" | grep -vE "^($others)" | sort -u) <(exported_names | sort); then
    echo "'<' is declared but not exported, and '>' the reverse: mend src/api/exports.map"
    exit 1
fi
