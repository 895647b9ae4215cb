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

    def run(self, sql: str, parameters: Any = (), *, many: bool = False) -> Any:
        """Returns the cursor, to fetch rows from."""
        try:
            if (cursor := self._cursors.get(sql)) is None:
                cursor = self._cursors[sql] = self._pooled.cursor()
            if many:
                cursor.executemany(sql, parameters)
            else:
                cursor.execute(sql, parameters)
            return cursor
        except self.dialect.loaded_dbapi.Error as error:
            raise self._wrapped(error, sql) from error

    def rows(self, sql: str, parameters: Any = ()) -> list[Any]:
        """Run a statement that returns rows. They are plain tuples."""
        cursor = self.run(sql, parameters)
        try:
            return list(cursor.fetchall())
        except self.dialect.loaded_dbapi.Error as error:
            raise self._wrapped(error, sql) from error

    def columns(self, sql: str) -> Sequence[Any]:
        """The description of the rows that a statement has just returned."""
        return list(self._cursors[sql].description)

    def _wrapped(self, error: Exception, sql: str) -> Exception:
        base = self.dialect.loaded_dbapi.Error
        return sa.exc.DBAPIError.instance(sql, None, error, base, dialect=self.dialect)


class Prepared:
    """Make one at import, from a statement that has no `in_`."""

    def __init__(self, statement: Any) -> None:
        self._statement = statement
        self._compiled: dict[tuple[object, ...], _Compiled] = {}

    def rows(self, driver: Driver, values: Values, *, one_key: bool = False) -> list[Any]:
        """With `one_key`, the value for `in_keys` is a key, not a list of them."""
        compiled = self._compile(driver.dialect, values, one_key)
        if not compiled.returns_rows:
            driver.run(compiled.sql, compiled.parameters(values))
            return []
        found = driver.rows(compiled.sql, compiled.parameters(values))
        return compiled.rows(driver, found) if found else found

    def each(self, driver: Driver, rows: Sequence[Values]) -> None:
        compiled = self._compile(driver.dialect, rows[0])
        if len(rows) == 1:
            driver.run(compiled.sql, compiled.parameters(rows[0]))
        else:
            driver.run(compiled.sql, [compiled.parameters(row) for row in rows], many=True)

    def _compile(self, dialect: sa.Dialect, values: Values, one_key: bool = False) -> "_Compiled":
        # The names decide which columns an update sets.
        key = (dialect.driver, one_key, *values)
        if (compiled := self._compiled.get(key)) is None:
            compiled = _Compiled(self._statement, dialect, list(values), one_key)
            self._compiled[key] = compiled
        return compiled


class _Compiled:
    def __init__(
        self, statement: Any, dialect: sa.Dialect, names: list[str], one_key: bool
    ) -> None:
        options = {"one_key": one_key}
        compiled = statement.compile(dialect=dialect, column_keys=names, compile_kwargs=options)
        self.returns_rows = bool(len(getattr(statement, "exported_columns", ())))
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
