"""The same no-op jobs on each queue. Each `measure` returns the seconds to ask, and to drain."""
