#!/usr/bin/env bash
# The check of the layers, on small trees: refusals.sh CHECKER
set -euo pipefail
checker=$1
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
cd "$tree"
failures=0

# expect WORDS [FILE INCLUDED]...: the tree is refused with these words, or passes for "".
expect() {
    local words=$1 output status=0
    shift
    rm -rf src sim validate
    mkdir -p src sim/machine validate
    touch sim/machine/machine.h
    local files=("$@")
    while (($#)); do
        mkdir -p "$(dirname "$1")"
        echo "#include $2" >>"$1"
        if [[ $2 =~ ^.([a-z]+/.*).$ && ! -e sim/${BASH_REMATCH[1]} ]]; then
            mkdir -p "$(dirname "src/${BASH_REMATCH[1]}")"
            touch "src/${BASH_REMATCH[1]}"
        fi
        shift 2
    done
    output=$(bash "$checker" "$tree" 2>&1) || status=$?
    if [[ -z $words && $status == 0 && -z $output ]] ||
        [[ -n $words && $status != 0 && $output == *"$words"* ]]; then
        return
    fi
    echo "FAILED: ${files[*]}: wanted '$words', got status $status and '$output'"
    failures=$((failures + 1))
}

expect "" src/api/a.c '"core/library.h"' src/core/library.c '"core/signals/b.h"' \
    src/core/signals/b.c '"core/signals/b.h"' src/core/signals/b.c '"core/sets/c.h"' \
    src/core/sets/c.h '"core/events/d.h"' src/core/events/d.c '"core/runtime/e.h"' \
    src/backends/one/f.c '"backends/backend.h"' src/backends/one/f.c '"backends/one/g.h"' \
    src/common/h.c '"hal/i.h"' src/hal/linux/i.c '"common/base.h"' src/hal/linux/i.c '<stdio.h>' \
    src/cli/stat/j.c '"cli/results/k.h"' src/cli/results/k.c '"cli/support/l.h"' \
    src/cli/support/l.c '"common/h.h"' validate/m.c '"cli/support/l.h"'

up="which is in a higher layer"
expect "src/core/runtime/a.c: includes src/core/library.h, $up" src/core/runtime/a.c '"core/library.h"'
expect "$up" src/core/runtime/a.h '"core/events/b.h"'
expect "$up" src/core/events/a.c '"core/sets/b.h"'
expect "$up" src/core/sets/a.c '<core/signals/b.h>'
expect "$up" src/core/a.c '"api/b.h"'
expect "$up" src/backends/one/a.c '"core/runtime/b.h"'
expect "$up" src/hal/linux/a.c '"common/error.h"'
expect "$up" src/cli/support/a.c '"cli/results/b.h"'
expect "$up" src/cli/results/a.c '"cli/stat/b.h"'
expect "by its path from src/" src/core/sets/a.c '"../library.h"'
expect "another backend" src/backends/one/a.c '"backends/two/b.h"'
expect "a simulator" src/hal/a.c '"machine/machine.h"'
expect "not linked into libsde" src/libsde/a.c '"hal/b.h"'
for program in src/cli/stat src/utilities validate; do
    expect "private to the library" $program/a.c '"core/library.h"'
    expect "private to the library" $program/a.c '"hal/b.h"'
done
expect "in no layer" src/new/a.c '<stdio.h>'

# No header is on these circles twice: only the modules are.
expect "src/regions/b" src/regions/a.c '"regions/b.h"' src/regions/b.c '"regions/a.h"'
expect "src/core/sets/c" src/core/sets/a.c '"core/sets/b.h"' src/core/sets/b.h '"core/sets/c.h"' \
    src/core/sets/c.c '"core/sets/a.h"'
expect "validate/b" validate/a.h '"b.h"' validate/b.h '<stdio.h>' validate/b.c '"a.h"'

exit $((failures > 0))
