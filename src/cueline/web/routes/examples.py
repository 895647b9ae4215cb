"""Example scripts. A page imports one as it does any other file."""

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse

from cueline.services.examples import Example, example_script, examples

router = APIRouter(prefix="/api/examples", tags=["imports"])


@router.get("")
def list_examples() -> list[Example]:
    return examples()


@router.get("/{file}", response_class=PlainTextResponse)
def read_example(file: str) -> Response:
    return PlainTextResponse(example_script(file))
