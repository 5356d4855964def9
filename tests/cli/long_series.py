"""Prints what a killed 'stat -I 10 --per-thread' would leave after 100,000 intervals.

Each of two threads takes 5 faults in an interval, but the second takes 995 in one of them. The
power is 100 W, and 200 W in the second half.
"""
import json

COUNT, SPIKE, LENGTH_NS = 100_000, 61_234, 10_000_000
THREADS = ["</script><img src=x>-7", "worker-8"]


def values(**numbers: int) -> dict[str, dict[str, int]]:
    return {name: {"value": number} for name, number in numbers.items()}


heading = {
    "command": [], "target": "process 7 (solver)", "origin": "measured", "interval_ns": LENGTH_NS,
    "events": [{"name": "faults", "unit": "", "type": "delta", "by_thread": True},
               {"name": "energy", "unit": "uJ", "type": "delta"}],
    "threads": THREADS, "notes": [], "intervals": [],
}
print(json.dumps({"format": 1, "series": heading}).removesuffix("]}}"))
for i in range(COUNT):
    faults = [5, 995 if i == SPIKE else 5]
    print("," if i else "", json.dumps({
        "time_ns": (i + 1) * LENGTH_NS, "elapsed_ns": LENGTH_NS,
        "values": values(faults=sum(faults), energy=1_000_000 * (1 + 2 * i // COUNT)),
        "by_thread": [{"values": values(faults=own)} for own in faults]}))
