"""The queue of runs, and the workers that claim them."""
