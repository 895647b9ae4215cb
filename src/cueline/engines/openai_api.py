"""What OpenAI's speech, image and chat interfaces have in common."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from cueline.core.renders.recipes import Offer
from cueline.engines.faults import NeedsOperator
from cueline.engines.remote import Remote
from cueline.engines.replies import fault_of
from cueline.errors import ConfigError

# Paths that only LocalAI has, in its newer and older releases, with a field of each answer.
_LOCALAI_SIGNS = {"/.well-known/localai.json": "endpoints", "/system": "backends"}


class OpenAIApi(Remote):
    """There is no default url, so that no script leaves the machine by an oversight."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        if not self.model:
            raise ConfigError("This engine needs a model.")

    def inspect(self) -> Offer | None:
        # The list is not searched: servers take names that they do not list. Some have no list,
        # and a key may be allowed to render and not to read it.
        listed = self.get("/models", expect=(403, 404, 405, 501))
        if listed.status_code == 404 and not self.url.endswith("/v1"):
            if self.get("/v1/models", expect=range(300, 600)).is_success:
                raise NeedsOperator("its url should end in /v1")
        return self.offer() if listed.is_success else None

    @cached_property
    def is_localai(self) -> bool:
        """It often serves other models under OpenAI's names, so a name does not tell."""
        root = self.url.removesuffix("/v1")
        for path, field in _LOCALAI_SIGNS.items():
            reply = self.send("GET", root + path, None, headers=self.authorization)
            if reply.status_code == 503:
                raise fault_of(reply, self.redacted)
            with suppress(ValueError, TypeError):
                if reply.is_success and field in reply.json():
                    return True
        return False
