"""Media in an S3 bucket, with a local copy of whatever is read."""

import hashlib
import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from obstore.exceptions import BaseError, PermissionDeniedError, UnauthenticatedError
from obstore.store import S3Store

from cueline.errors import ConfigError, StoreRefused, StoreUnavailable
from cueline.store.files import DiskFiles, Media, make_folder, remove_untouched, replacing

# With none of these, the client would go looking for a cloud's metadata address.
CREDENTIAL_SOURCES = (
    "AWS_ACCESS_KEY_ID",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    "AWS_METADATA_ENDPOINT",
    "AWS_SKIP_SIGNATURE",
)
COPY_SECONDS = 86400.0
_S3_ERROR_CODE = re.compile(r"<Code>(\w+)</Code>")


class BucketFiles:
    def __init__(self, url: str, copies: Path) -> None:
        self.location = url
        self._copies = DiskFiles(copies)
        self._missed = copies.with_name("missed")
        self._copies_tidied_at = float("-inf")
        self._store = _connect(url)

    def put(self, data: bytes) -> str:
        sha256 = hashlib.sha256(data).hexdigest()
        with self._explained():
            # S3 cannot rename, so `discard` learns of a `put` beside it from this note.
            self._store.put(f"touched/{sha256}/{secrets.token_hex(6)}", b"")
            self._store.put(_key(sha256), data)
        self._note(sha256, lost=False)
        self._drop_damaged_copy(sha256)
        return sha256

    def path(self, sha256: str) -> Path:
        path = self._copies.path(sha256)
        try:
            os.utime(path)
        except FileNotFoundError:
            self._tidy_copies()
            with self._explained():
                try:
                    self._download(sha256, path)
                except FileNotFoundError:
                    self._note(sha256, lost=True)
        return path

    def has(self, sha256: str) -> bool:
        with self._explained(), suppress(FileNotFoundError):
            return bool(self._store.head(_key(sha256)))
        self._note(sha256, lost=True)
        return False

    def is_whole(self, sha256: str) -> bool:
        if not self.has(sha256):
            return False
        with self._explained():
            whole = hashlib.sha256(self._store.get(_key(sha256)).bytes()).hexdigest() == sha256
        self._note(sha256, lost=not whole)
        self._drop_damaged_copy(sha256)
        return whole

    def is_lost(self, media: Media, stored_by: float) -> bool:
        """A request for every slot would be too slow, so it asks only of what it once missed."""
        with suppress(StoreUnavailable):
            return (self._missed / media.sha256).exists() and not self.is_whole(media.sha256)
        return False

    def listing(self) -> Iterator[tuple[str, int]]:
        return ((name, size) for name, size, _ in self._list("media"))

    def discard(self, sha256: str, *, untouched_seconds: float) -> bool:
        key, aside, touched_by = _key(sha256), f"aside/{sha256}", time.time() - untouched_seconds
        with self._explained(), suppress(FileNotFoundError):
            if self._store.head(key)["last_modified"].timestamp() <= touched_by:
                self._store.copy(key, aside)
                self._store.delete(key)
                wanted = any(at > touched_by for *_, at in self._list(f"touched/{sha256}"))
                if wanted:
                    self._store.copy(aside, key)
                self._store.delete(aside)
                return not wanted
        return False

    def tidy(self, *, untouched_seconds: float) -> None:
        touched_by = time.time() - untouched_seconds
        with self._explained():
            for sha256, *_ in self._list("aside"):
                with suppress(FileNotFoundError):
                    self._store.rename(f"aside/{sha256}", _key(sha256))
            notes = self._list("touched")
            self._store.delete([f"touched/{name}" for name, _, at in notes if at <= touched_by])
        self._tidy_copies()

    def marks(self) -> set[str]:
        return {name for name, *_ in self._list("used-by")}

    def mark(self, name: str) -> None:
        with self._explained():
            self._store.put(f"used-by/{name}", b"")

    def unmark(self, name: str) -> None:
        with self._explained():
            self._store.delete(f"used-by/{name}")

    def _list(self, folder: str) -> Iterator[tuple[str, int, float]]:
        with self._explained():
            for page in self._store.list(folder, chunk_size=1000):
                for each in page:
                    name = each["path"].removeprefix(f"{folder}/")
                    yield name, each["size"], each["last_modified"].timestamp()

    def _download(self, sha256: str, path: Path) -> None:
        chunks, digest = self._store.get(_key(sha256)).stream(), hashlib.sha256()
        make_folder(path.parent)
        with replacing(path) as partial, partial.open("wb") as file:
            for chunk in chunks:
                digest.update(chunk)
                file.write(chunk)
            if digest.hexdigest() != sha256:
                self._note(sha256, lost=True)
                raise StoreUnavailable(f"{self.location} returned damaged media for {sha256}.")

    def _drop_damaged_copy(self, sha256: str) -> None:
        with suppress(OSError):
            if not self._copies.is_whole(sha256):
                self._copies.path(sha256).unlink()

    def _note(self, sha256: str, *, lost: bool) -> None:
        with suppress(OSError):
            if lost:
                self._missed.mkdir(exist_ok=True)
                (self._missed / sha256).touch()
            else:
                (self._missed / sha256).unlink()

    def _tidy_copies(self) -> None:
        if time.monotonic() - self._copies_tidied_at > COPY_SECONDS / 24:
            self._copies_tidied_at = time.monotonic()
            remove_untouched(self._copies.folder.glob("*/*"), COPY_SECONDS)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Only the server's error code is repeated: the rest of its answer can quote a key."""
        try:
            yield
        except (BaseError, FileNotFoundError) as error:
            code = next(iter(_S3_ERROR_CODE.findall(str(error))), None)
            denied = isinstance(error, PermissionDeniedError | UnauthenticatedError)
            if code == "NoSuchBucket":
                raise StoreRefused(f"There is no bucket for {self.location}. Create it.") from None
            if denied or re.search(r"status code: 40[013]", str(error)):
                raise StoreRefused(
                    f"{self.location} refused the request ({code or 'access denied'}). Check "
                    "AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_REGION."
                ) from None
            cause = code or "no answer; check AWS_ENDPOINT_URL"
            raise StoreUnavailable(f"Cannot use the media at {self.location}: {cause}.") from None


def _key(sha256: str) -> str:
    return f"media/{sha256}"


def _connect(url: str) -> S3Store:
    if not re.fullmatch(r"s3://[\w.-]+(/[^?#]*)?", url):
        raise ConfigError(
            "The media setting must be a folder or s3://bucket/prefix. Keys go in "
            "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and a server in AWS_ENDPOINT_URL."
        )
    if not any(map(os.environ.get, CREDENTIAL_SOURCES)):
        raise ConfigError(f"{url} needs a key. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
    names = ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT")
    endpoint = next(filter(None, map(os.environ.get, names)), "https://")
    if not endpoint.startswith(("http://", "https://")):
        raise ConfigError("AWS_ENDPOINT_URL must start with http:// or https://.")
    parts = urlsplit(url)
    try:
        return S3Store(
            parts.netloc,
            prefix=parts.path.strip("/") or None,
            client_options={
                "allow_http": endpoint.startswith("http://"),
                "timeout": timedelta(hours=1),
                "read_timeout": timedelta(seconds=20),
            },
            # A longer outage is for the worker to wait out, where people can see it.
            retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=5)},
        )
    except (BaseError, ValueError):
        raise ConfigError(f"The AWS_ variables for {url} are incomplete or malformed.") from None
