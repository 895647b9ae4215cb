"""Each `bench_*` module has a `run()` that yields figures. Run them on an idle machine."""
