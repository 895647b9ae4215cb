"""The same no-op jobs on each queue. Each `measure` returns the seconds to ask, and to drain.

It asks for `batch` jobs in each transaction, and drains them at a concurrency of `batch`.
"""


def batches(jobs, batch):
    """The jobs' texts."""
    return [list(map(str, range(at, min(at + batch, jobs)))) for at in range(0, jobs, batch)]
