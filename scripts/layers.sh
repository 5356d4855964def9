#!/usr/bin/env bash
# Refuse an include that points up a layer or closes a circle: layers [TREE]
source "$(dirname "$0")/common.bash"
cd "${1:-$root}"

# Bottom first. A file is in the layer whose name is the longest start of its path.
layers="common/base.h common/arm_models.h hal/ common/ libsde/ backends/
        core/runtime/ core/events/ core/sets/ core/signals/ core/ api/ regions/ bindings/
        cli/support/ cli/results/ cli/ utilities/ validate/"

# Says what is refused, and prints each use of one module (a .c with its .h) by another.
uses() {
    find src sim validate -type f | sort | awk -v layers="$layers" '
    function rank(path,    i, best) {
        sub(/^src\//, "", path)
        for (i = 1; i <= count; i++)
            if (index(path, layer[i]) == 1 && length(layer[i]) > length(layer[best])) best = i
        return best
    }
    function backend(path) { return match(path, "^src/backends/[^/]+/") ? substr(path, 1, RLENGTH) : "" }
    function module(path) { sub(/\.[ch]$/, "", path); return path }
    function fault(from, to) {
        if (to ~ /^sim\//) return "is part of a simulator"
        if (rank(to) > rank(from)) return "is in a higher layer"
        if (from ~ /^src\/backends\// && backend(to) && backend(to) != backend(from))
            return "belongs to another backend"
        if (rank(from) >= rank("cli/support/") && rank(to) < rank("cli/support/") && to !~ /^src\/common\//)
            return "is private to the library"
        if (from ~ /^src\/libsde\// && to ~ /^src\/hal\//) return "is not linked into libsde"
    }
    function refuse(message) { print message >"/dev/stderr"; failed = 1 }
    function check(from, name,    folder, to) {
        folder = from
        sub(/[^\/]*$/, "", folder)
        to = (folder name) in files ? folder name : ("src/" name) in files ? "src/" name : "sim/" name
        if (name ~ /\.\.\//) return refuse(from ": name " name " by its path from src/")
        if (!(to in files)) return
        if (fault(from, to)) refuse(from ": includes " to ", which " fault(from, to))
        print module(from), module(to)
    }
    { files[$0] }
    END {
        count = split(layers, layer)
        for (file in files) {
            if (file ~ /^sim\// || file !~ /\.(c|h|def)$/) continue
            if (!rank(file)) refuse(file ": is in no layer; add its folder to scripts/layers.sh")
            while ((getline line <file) > 0)
                if (line ~ /^[ \t]*#[ \t]*include/ && split(line, part, /["<>]/) > 2) check(file, part[2])
            close(file)
        }
        exit failed
    }'
}

# tsort names the modules of each loop, and fails.
uses | tsort >/dev/null
