"""What OpenAI's speech, image and chat interfaces have in common."""

from typing import Any

from cueline.core.renders.recipes import Offer
from cueline.engines.faults import NeedsOperator
from cueline.engines.remote import Remote
from cueline.errors import ConfigError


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
