"""The limits on a zip of XML, which is what Word and Excel files are."""

import zipfile

from cueline.errors import TooLarge

MAX_UNPACKED_BYTES = 32 * 1024**2
MAX_XML_TAGS = 2_000_000


def check_parts(archive: zipfile.ZipFile, parts: list[zipfile.ZipInfo], name: str) -> None:
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise TooLarge(f"{name} unpacks to over the limit of {MAX_UNPACKED_BYTES >> 20} MB.")
    tags = 0
    for part in parts:
        with archive.open(part) as content:
            tags += content.read(part.file_size).count(b"<")
    if tags > MAX_XML_TAGS:
        raise TooLarge(f"{name} is over the limit of {MAX_XML_TAGS:,} XML tags.")
