#!/usr/bin/env bash
# Measure the tests' coverage of the libraries and the command, and fail below the floor
source "$(dirname "$0")/common.bash"

LINE_FLOOR=95
BRANCH_FLOOR=85
MEASURED=(api backends cli common core libsde regions)

need "${TEST_PACKAGES[@]}" lcov
tree=$root/build/coverage
# gcc's own execvp() saves the counts first, which would add to the peak memory of what stat starts.
quietly cmake -S "$root" -B "$tree" --preset release -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_C_FLAGS='-fprofile-arcs -ftest-coverage -fprofile-update=atomic -fno-builtin-execvp'
quietly ninja -C "$tree"
find "$tree" -name '*.gcda' -delete
quietly run_tests "$tree"

branches=(--rc lcov_branch_coverage=1)
folders=()
patterns=()
for part in "${MEASURED[@]}"; do
    folders+=(--directory "$tree/src/$part")
    patterns+=("$root/src/$part/*")
done
# The initial capture makes a file that never ran count as uncovered.
quietly lcov "${branches[@]}" --capture --initial "${folders[@]}" -o "$tree/none.info"
quietly lcov "${branches[@]}" --capture "${folders[@]}" -o "$tree/run.info"
quietly lcov "${branches[@]}" -a "$tree/none.info" -a "$tree/run.info" -o "$tree/all.info"
quietly lcov "${branches[@]}" --extract "$tree/all.info" "${patterns[@]}" -o "$tree/libraries.info"
quietly genhtml --branch-coverage "$tree/libraries.info" -o "$tree/html"
echo "coverage: line by line in build/coverage/html/index.html"

awk -F: -v source="$root/src/" -v line_floor=$LINE_FLOOR -v branch_floor=$BRANCH_FLOOR '
    function show(part) {
        lines = 100 * sum[part, "LH"] / sum[part, "LF"]
        branches = 100 * sum[part, "BRH"] / sum[part, "BRF"]
        printf "%-10s %5.1f %% of %5d lines  %5.1f %% of %5d branches\n", part, lines,
               sum[part, "LF"], branches, sum[part, "BRF"]
        below = below || lines < line_floor || branches < branch_floor
    }
    $1 == "SF" {
        split(substr($2, length(source) + 1), path, "/")
        if (!seen[path[1]]++)
            parts[++count] = path[1]
    }
    $1 ~ /^(LF|LH|BRF|BRH)$/ { sum[path[1], $1] += $2; sum["all", $1] += $2 }
    END {
        for (i = 1; i <= count; i++)
            show(parts[i])
        show("all")
        if (below)
            printf "coverage: a part is below %d %% of lines or %d %% of branches\n", line_floor, branch_floor
        exit below
    }' "$tree/libraries.info"
