"""Prints a profile of 1,000,000 instructions: 100,000 functions, deep recursion, awkward names."""
import json

texts, functions, nodes = {"": 0}, {(0, 0, 0): 0}, [[-1, 0, 0, 0, 0, 0, 0]]


def text(words):
    return texts.setdefault(words, len(texts))


def call(parent, name, instructions=0, misses=0, file="", line=0):
    function = functions.setdefault((text(name), text("/app"), text(file)), len(functions))
    nodes.append([parent, function, text(file), line, 0, instructions, misses])
    return len(nodes) - 1


main = call(0, "main")
solve = call(main, "solve", 400000, 10, "/solve.c", 2)
call(solve, "</script><img src=x>", 200000, 0, "/gone.c", 5)
fib = ping = main
for _ in range(5000):
    fib = call(fib, "fib")
    ping = call(call(ping, "ping"), "pong")
call(fib, "fib", 100000, 30)
call(ping, "leaf of " + "std::vector<int>, " * 100, 200000)
for number in range(100000):
    call(main, f"tiny{number}", 1)
source = [[text("/solve.c"), 1, text("before")], [text("/solve.c"), 2, text("<!-- <script>")],
          [text("/gone.c"), 0, text("it was missing")]]

print(json.dumps({
    "format": 1, "profile": "traced", "command": ["/app"], "origin": "traced",
    "notes": ["<!-- a note"], "events": [{"name": "INSTRUCTIONS"}, {"name": "MISSES"}],
    "texts": list(texts), "functions": list(functions), "nodes": nodes, "source": source}))
