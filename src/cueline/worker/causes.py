"""Whatever an engine raised, as a fault that can be pickled, stored and shown."""

from cueline.engines import faults
from cueline.engines.base import Engine
from cueline.engines.faults import EngineFault, Failed, as_fault

_MAX_CAUSE_LENGTH = 1000


def plain_fault(error: BaseException) -> EngineFault:
    """A plugin's fault may be of its own class, and hold an exception or a header's text."""
    fault = as_fault(error)
    ours = (each for each in type(fault).__mro__ if each.__module__ == faults.__name__)
    kind = next((each for each in ours if each is not EngineFault), Failed)
    pause = fault.retry_after if isinstance(fault.retry_after, int | float) else None
    plain: EngineFault = kind(str(fault.cause), pause)
    return plain


def shown_fault(error: BaseException, engine: Engine) -> EngineFault:
    """With a cause that is one short line, and has no key in it."""
    fault = plain_fault(error)
    cause = engine.redacted(fault.cause)[:_MAX_CAUSE_LENGTH]
    printable = "".join(each if each.isprintable() else " " for each in cause)
    return type(fault)(printable, fault.retry_after)
