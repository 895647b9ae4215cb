"""A condition on a list of any length, sent as one parameter so that its statement is cached."""

from typing import Any

import orjson
import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


def in_keys(column: sa.ColumnElement[Any]) -> sa.ColumnElement[bool]:
    """True where the column holds one of the keys that `Transaction.among` is given."""
    return _InKeys(column, sa.bindparam("keys", type_=_KeyList())).as_comparison(1, 2)


class _KeyList(sa.TypeDecorator[Any]):
    impl = sa.types.NullType
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> Any:
        as_json = dialect.name == "sqlite" and isinstance(value, list)
        return orjson.dumps(value).decode() if as_json else value


class _InKeys(FunctionElement[bool]):
    inherit_cache = True


@compiles(_InKeys)
def _compile(element: _InKeys, compiler: SQLCompiler, **options: Any) -> str:
    column, keys = (compiler.process(each, **options) for each in element.clauses)
    # PostgreSQL plans a list anew each time, or else badly.
    if options.get("one_key"):
        return f"{column} = {keys}"
    if compiler.dialect.name == "postgresql":
        return f"{column} = ANY({keys})"
    return f"{column} IN (SELECT value FROM json_each({keys}))"
