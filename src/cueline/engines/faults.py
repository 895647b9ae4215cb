"""How an engine says whose fault it was. Any other exception counts as `Failed`."""

from typing import ClassVar

from cueline.core.policy import Outcome
from cueline.errors import StoreUnavailable


class EngineFault(Exception):
    """The message is the reason that people see, such as "connection refused"."""

    outcome: ClassVar[Outcome]

    def __init__(self, cause: str = "", retry_after: float | None = None) -> None:
        super().__init__(cause, retry_after)
        self.cause = cause
        self.retry_after = retry_after

    def __str__(self) -> str:
        return self.cause


class Unavailable(EngineFault):
    """Starting, reloading, unreachable or rate-limited. The render goes back for free."""

    outcome = Outcome.UNAVAILABLE


class Unloaded(Unavailable):
    """The server has dropped its model. `load` is called again before the next render."""


class NeedsOperator(EngineFault):
    """A bad key, no quota or a bad setting. The render waits for free."""

    outcome = Outcome.NEEDS_OPERATOR


class Failed(EngineFault):
    """This render went wrong, and might not next time. It spends an attempt."""

    outcome = Outcome.FAILED


class Rejected(EngineFault):
    """This recipe will never be rendered. It fails at once."""

    outcome = Outcome.REJECTED


class Lost(EngineFault):
    """The engine died, or forgot the job. It is sent again for free."""

    outcome = Outcome.LOST


class Stopped(EngineFault):
    """Raised by `Job.check` when the job is no longer wanted."""

    outcome = Outcome.STOPPED


def as_fault(error: BaseException) -> EngineFault:
    if isinstance(error, EngineFault):
        return error
    if isinstance(error, StoreUnavailable):
        return Unavailable(str(error))
    return Failed(f"{type(error).__name__}: {error}" if str(error) else type(error).__name__)
