"""Statements that run for every render or edit. They are compiled once and sent to the driver.

SQLAlchemy's own execution takes several times as long as the database does for these.
"""

from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

Values = Mapping[str, Any]


class Driver:
    """The DB-API connection under one of SQLAlchemy's. It raises what SQLAlchemy would."""

    def __init__(self, connection: sa.Connection) -> None:
        self.dialect = connection.dialect
        self._pooled = connection.connection
        # Psycopg keeps a statement's adapters for as long as its cursor runs no other.
        self._cursors: dict[str, Any] = self._pooled.info.setdefault("cursors", {})

    def run(self, sql: str, parameters: Any = (), *, many: bool = False) -> list[Any]:
        """The rows, as plain tuples."""
        try:
            if (cursor := self._cursors.get(sql)) is None:
                cursor = self._cursors[sql] = self._pooled.cursor()
            if many:
                cursor.executemany(sql, parameters)
                return []
            cursor.execute(sql, parameters)
            return list(cursor.fetchall()) if cursor.description else []
        except self.dialect.loaded_dbapi.Error as error:
            base = self.dialect.loaded_dbapi.Error
            raise sa.exc.DBAPIError.instance(
                sql, None, error, base, dialect=self.dialect
            ) from error

    def columns(self, sql: str) -> Sequence[Any]:
        """The description of the rows that a statement has just returned."""
        return list(self._cursors[sql].description)


class Prepared:
    """Make one at import, from a statement that has no `in_`."""

    def __init__(self, statement: Any) -> None:
        self._statement = statement
        self._compiled: dict[tuple[str, ...], _Compiled] = {}

    def rows(self, driver: Driver, values: Values) -> list[Any]:
        compiled = self._compile(driver.dialect, values)
        found = driver.run(compiled.sql, compiled.parameters(values))
        return compiled.rows(driver, found) if found else found

    def each(self, driver: Driver, rows: Sequence[Values]) -> None:
        compiled = self._compile(driver.dialect, rows[0])
        if len(rows) == 1:
            driver.run(compiled.sql, compiled.parameters(rows[0]))
        else:
            driver.run(compiled.sql, [compiled.parameters(row) for row in rows], many=True)

    def _compile(self, dialect: sa.Dialect, values: Values) -> "_Compiled":
        # The names decide which columns an update sets.
        key = (dialect.driver, *values)
        if (compiled := self._compiled.get(key)) is None:
            compiled = self._compiled[key] = _Compiled(self._statement, dialect, list(values))
        return compiled


class _Compiled:
    def __init__(self, statement: Any, dialect: sa.Dialect, names: list[str]) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=names)
        self.sql: str = compiled.string
        self._statement = statement
        self._order: list[str] | None = compiled.positiontup
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        self._constants = {name: bind.value for name, bind in binds.items() if not bind.required}
        self._encoders = [
            (name, encode)
            for name, bind in binds.items()
            if (encode := bind.type.dialect_impl(dialect).bind_processor(dialect))
        ]
        self._decoding: tuple[Any, list[tuple[int, Callable[[Any], Any]]]] | None = None

    def parameters(self, values: Values) -> Any:
        bound = {**self._constants, **values}
        for name, encode in self._encoders:
            bound[name] = encode(bound[name])
        return bound if self._order is None else [bound[name] for name in self._order]

    def rows(self, driver: Driver, found: list[Any]) -> list[Any]:
        if self._decoding is None:
            self._decoding = self._decoding_of(driver)
        make, decoders = self._decoding
        for index, row in enumerate(found):
            values = list(row)
            for column, decode in decoders:
                values[column] = decode(values[column])
            found[index] = make(values)
        return found

    def _decoding_of(self, driver: Driver) -> tuple[Any, list[tuple[int, Callable[[Any], Any]]]]:
        dialect, described = driver.dialect, driver.columns(self.sql)
        types = [column.type.dialect_impl(dialect) for column in self._statement.exported_columns]
        decoders = [
            (index, decode)
            for index, (column_type, column) in enumerate(zip(types, described, strict=True))
            if (decode := column_type.result_processor(dialect, column[1]))
        ]
        row = namedtuple("row", [column[0] for column in described], rename=True)  # type: ignore[misc]
        return row._make, decoders
