"""The limits on a PDF, and the reasons for refusing one."""

from enum import StrEnum

MAX_PAGES = 1000
MAX_CHARACTERS = 2_000_000
MAX_MEMORY_BYTES = 512 * 1024**2
MAX_SECONDS = 60


class Refusal(StrEnum):
    PAGES = "pages"
    CHARACTERS = "characters"
    PASSWORD = "password"
    DAMAGED = "damaged"
