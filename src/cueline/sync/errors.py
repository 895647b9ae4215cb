"""What can go wrong between two peers."""

from cueline.errors import CuelineError


class PeerUnreachable(CuelineError):
    """The peer did not answer, or stopped answering. The next sync resumes."""

    code = "peer_unreachable"


class PeerRefused(CuelineError):
    """The peer answered with an error."""

    code = "peer_refused"


class NotShared(CuelineError):
    code = "not_shared"

    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name!r} is not shared with this token. Its owner can add it to the peer's "
            "`documents` in cueline.toml."
        )
