#!/usr/bin/env bash
# Check format and layers, and run clang-tidy, ShellCheck, flake8 and mypy: lint [--fix] [PATH...]
source "$(dirname "$0")/common.bash"

format=(--dry-run --Werror)
if [[ ${1:-} == --fix ]]; then
    format=(-i)
    shift
fi
need "${TEST_PACKAGES[@]}" git clang-format clang-tidy shellcheck flake8 mypy
cd "$root"
files() { git ls-files --cached --others --exclude-standard -- "${paths[@]}" | grep -E "$1" || true; }
paths=("${@:-.}")

files '\.(c|h|cpp|hpp)$' | xargs -r clang-format "${format[@]}"
files '\.(sh|bash)$|^dev$|^\.ci/run$' | xargs -r shellcheck -s bash -x -P SCRIPTDIR
files '\.py$' | xargs -r flake8 --max-line-length 100
files '^packaging/.*\.py$' | xargs -r mypy --disallow-untyped-defs --ignore-missing-imports \
    --no-error-summary --cache-dir build/mypy

# Some sources include generated headers, so the tree is built first.
build release
# Code for another system has no entry in this build's database; its own build checks it.
files '\.(c|cpp)$' | grep -Ff <(sed -n "s|^ *\"file\": \"$root/\([^\"]*\)\".*|\1|p" \
    build/release/compile_commands.json) |
    xargs -r -n 4 -P "$(nproc)" clang-tidy --quiet -p build/release \
        --extra-arg=-Wno-unknown-warning-option 2> >(grep -v ' generated\.$' >&2)
# A circle has no one place, so this looks at the whole tree.
bash scripts/layers.sh
echo "lint: clean"
