"""The fields in which a document holds what people have set on the stage.

Each check imports what it needs when it runs, since most commands check nothing.
"""

from collections.abc import Mapping
from typing import Annotated, Any

from cueline.core.documents.checks import Passes
from cueline.core.documents.kinds import Field
from cueline.stage.picture import Look
from cueline.stage.records import changed_look, check_colour, read_notes


def _check_scenery(value: Mapping[str, Any]) -> None:
    from cueline.stage.own_sets import check_own_sets

    check_own_sets(value)


STAGING = Field(Annotated[dict[str, Any], Passes(read_notes)], {})
LOOK = Field(Annotated[dict[str, Any], Passes(lambda changes: changed_look(Look(), changes))], {})
COLOUR = Field(Annotated[str, Passes(check_colour)])
SCENERY = Field(Annotated[dict[str, Any], Passes(_check_scenery)], {})
