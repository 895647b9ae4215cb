"""`python -m benchmarks [NAME ...]` runs the named benchmarks, or all of them, one at a time."""

import sys
from importlib import import_module
from pathlib import Path

HERE = Path(__file__).parent

if __name__ == "__main__":
    everything = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
    for name in sys.argv[1:] or everything:
        print(f"## {name}", flush=True)
        for figure in import_module(f"benchmarks.bench_{name}").run():
            print(figure, flush=True)
