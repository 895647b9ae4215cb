"""The `--option` settings of an import or export. One that nothing reads is refused."""

from collections.abc import Iterator, Mapping

from cueline.errors import InvalidInput, suggest


class Options(Mapping[str, str]):
    """`export_follows` says that an importer is not the last to read them."""

    def __init__(
        self, given: Mapping[str, str] | None = None, *, export_follows: bool = False
    ) -> None:
        self.given = dict(given or {})
        self.export_follows = export_follows
        self._asked: set[str] = set()

    @classmethod
    def of(cls, given: Mapping[str, str] | None) -> "Options":
        return given if isinstance(given, Options) else cls(given)

    def __getitem__(self, key: str) -> str:
        self._asked.add(key)
        return self.given[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.given)

    def __len__(self) -> int:
        return len(self.given)

    def refuse_unasked(self) -> None:
        if unasked := [key for key in self.given if key not in self._asked]:
            advice = suggest(unasked[0], self._asked)
            raise InvalidInput(f"This format has no option {unasked[0]!r}. {advice}")
