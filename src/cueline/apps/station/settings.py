"""The `[station]` table of `cueline.toml`: the stream's bitrate, its listeners, and Icecast."""

import os
from dataclasses import dataclass, field
from typing import Annotated, Literal
from urllib.parse import unquote, urlsplit

from pydantic import Field

from cueline.errors import ConfigError

_ICECAST_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Mount:
    """Where Icecast is fed. `str` gives its address, with no credentials."""

    scheme: str
    host: str
    port: int
    path: str
    user: str
    password: str = field(repr=False)

    @property
    def authority(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def __str__(self) -> str:
        return f"{self.scheme}://{self.authority}{self.path}"


@dataclass(frozen=True)
class Settings:
    """`bitrate` is in kbit/s. `public` lets anyone listen, without the console's token."""

    public: bool = False
    bitrate: Literal[64, 96, 128, 160, 192, 256, 320] = 128
    max_listeners: Annotated[int, Field(ge=1)] = 2000
    icecast: str | None = field(default=None, repr=False)
    icecast_password_env: str = "CUELINE_ICECAST_PASSWORD"

    def mount(self) -> Mount | None:
        if not self.icecast:
            return None
        example = "Write Icecast's address with its mount, as http://localhost:8000/radio.mp3."
        try:
            url = urlsplit(self.icecast)
            port = url.port or _ICECAST_PORTS[url.scheme]
        except (ValueError, KeyError):
            raise ConfigError(example) from None
        if not (url.hostname and url.path.strip("/")):
            raise ConfigError(example)
        password = os.environ.get(self.icecast_password_env) or unquote(url.password or "")
        if not password:
            raise ConfigError(f"Put Icecast's source password in {self.icecast_password_env}.")
        user = unquote(url.username or "source")
        return Mount(url.scheme, url.hostname, port, unquote(url.path), user, password)
