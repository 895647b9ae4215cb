"""The token that a server demands of other users and other machines."""

import os
import secrets
from pathlib import Path

from cueline.errors import ConfigError
from cueline.store.files import replacing

VARIABLE = "CUELINE_TOKEN"
_SHORTEST = 16


def server_token(state: Path) -> str:
    """From the environment, or else from a file that is made on first use."""
    path = state / "token"
    if not (token := os.environ.get(VARIABLE)):
        if not path.exists():
            with replacing(path) as partial:
                partial.touch(mode=0o600)
                partial.write_text(secrets.token_urlsafe(32) + "\n")
        try:
            token = path.read_text("utf-8-sig", errors="replace").strip()
        except OSError as error:
            raise ConfigError(f"Cannot read {path}: {error.strerror}. Set {VARIABLE}.") from None
    if len(token) < _SHORTEST or not (token.isascii() and token.isprintable()):
        raise ConfigError(
            f"The token in {VARIABLE} or {path} must be at least {_SHORTEST} ASCII characters."
        )
    return token
