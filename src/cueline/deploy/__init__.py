"""One workspace on several machines: moving its store, and placing its workers."""
