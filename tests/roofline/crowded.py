"""Prints a roofline whose rows have long names and lie on top of each other."""
import json


def flops(scalar: float, vector: float, single: float = 0) -> dict[str, dict[str, float]]:
    return {"scalar": {"double": scalar, "single": single and scalar},
            "vector": {"double": vector, "single": single}}


names = ["</svg><img src=x>"]
names += [f"Solver::relax_the_boundary<{i}>(Grid&, double)" for i in range(11)]
rows = [{"name": name, "cpu_ns": 1e9 - i * 5e7, "threads": 4, "flops": flops(0, 2e8 * (1 - i / 30)),
         "bytes": {"L1": 2e9, "L2": 3e9, "L3": 3e9, "memory": 3e9 if i < 7 else 1e8}}
        for i, name in enumerate(names)]
ceilings = [{"threads": 4, "flops_per_second": flops(40e9, 160e9, 320e9),
             "bytes_per_second": {"L1": 800e9, "L2": 400e9, "L3": 200e9, "memory": 20e9}}]
print(json.dumps({"format": 1, "roofline": "traced", "command": "./solver " + "x" * 200,
                  "machine": "Made up", "cpu_ns": 10e9, "ceilings": ceilings, "rows": rows}))
