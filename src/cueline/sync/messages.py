"""What peers say to each other, and how any of it, or an archive's manifest, is read."""

import gzip
import io
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import IO, Any, TypeVar

import orjson
from pydantic import TypeAdapter

from cueline.errors import InvalidInput, NewerFormat, TooLarge, first_problem
from cueline.sync.records import Bundle, Hash, Many, Mark, Name, Position, Time

FORMAT = 1
MAX_MESSAGE_BYTES = 128 * 1024**2
# Each takes some twenty times the memory of its two bytes.
MAX_CONTAINERS = 5_000_000

T = TypeVar("T")

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


@dataclass(frozen=True)
class Rename:
    """`formerly` has the earlier names of the document, oldest first."""

    name: Name
    identity: Name
    formerly: Many[Name]
    at: Time


@dataclass(frozen=True)
class Hello:
    """Asks about these documents, or about all."""

    names: Many[Name] | None
    renames: Many[Rename] = field(default_factory=list)


@dataclass(frozen=True)
class Listed:
    name: Name
    kind: Name
    identity: Name
    position: Position
    deleted: bool = False


@dataclass(frozen=True)
class Listing:
    """`shared` is the names that the caller's token opens, unless it opens all."""

    peer: Mark
    documents: Many[Listed]
    shared: Many[Name] | None
    renames: Many[Rename] = field(default_factory=list)

    def opens(self, name: str) -> bool:
        return self.shared is None or name in self.shared


@dataclass(frozen=True)
class Hashes:
    hashes: Many[Hash]


@dataclass(frozen=True)
class Exchange:
    """The caller's changes, if it has the document, and where its last exchange left off."""

    peer: Mark
    name: Name
    since: Position
    receipt: Mark | None
    bundle: Bundle | None


@dataclass(frozen=True)
class Answer:
    """With no bundle, the offer's receipt was not known, and the caller must start again."""

    position: Position
    receipt: Mark | None
    bundle: Bundle | None


def to_json(message: object) -> bytes:
    data = orjson.dumps({"format": FORMAT, "body": message}, default=list)
    _check_size(data, "The document")
    return data


def from_json(shape: type[T], stream: IO[bytes] | io.BufferedIOBase, what: str) -> T:
    data = stream.read(MAX_MESSAGE_BYTES + 1)
    _check_size(data, what)
    try:
        match orjson.loads(data):
            case {"format": int(number)} if number > FORMAT:
                raise NewerFormat(
                    f"{what} is in format {number}, and the Cueline that received it knows only "
                    f"format {FORMAT}. Upgrade that one."
                )
            case {"format": number, "body": body} if number == FORMAT:
                checked: T = _adapter(shape).validate_python(body)
                return checked
        raise ValueError("it names no known format")
    except ValueError as error:
        raise InvalidInput(f"{what} is malformed: {first_problem(error)[:300]}.") from None


def pack(message: object) -> bytes:
    return gzip.compress(to_json(message), compresslevel=3, mtime=0)


def unpack(shape: type[T], data: bytes) -> T:
    try:
        return from_json(shape, gzip.GzipFile(fileobj=io.BytesIO(data)), "A sync message")
    except (OSError, EOFError, zlib.error):
        raise InvalidInput("A sync message is malformed: it is cut short, or not gzip.") from None


def _check_size(data: bytes, what: str) -> None:
    if len(data) > MAX_MESSAGE_BYTES:
        raise TooLarge(f"{what} is over the limit of {MAX_MESSAGE_BYTES // 1024**2} MB of JSON.")
    if data.count(b"[") + data.count(b"{") > MAX_CONTAINERS:
        raise TooLarge(f"{what} is over the limit of {MAX_CONTAINERS:,} lists and objects.")
