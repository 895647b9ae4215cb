"""Each `bench_*` module has a `run()` that yields figures. Run them on an idle machine."""

import sys
from pathlib import Path

# Benchmarks start the same real servers as the tests.
sys.path.append(str(Path(__file__).parents[1] / "tests"))
