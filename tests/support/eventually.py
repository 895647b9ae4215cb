import time


def eventually(look, timeout=60):
    """The first true result of `look`. The timeout only ends a hung test; it measures nothing."""
    give_up = time.monotonic() + timeout
    while not (result := look()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.01)
    return result
