"""The use cases, which the command and the routes share."""

from datetime import datetime
from typing import Any

from cueline import Workspace
from cueline.errors import InvalidInput
from cueline_postcards.kind import POSTCARD
from cueline_postcards.tables import sent


def send(workspace: Workspace, name: str, item: str) -> int:
    """Record a postcard as sent, and return its number."""
    card = workspace.document(name).item(item)
    if card.spec is not POSTCARD or not card["to"]:
        raise InvalidInput("Only a postcard with a `to` can be sent.")
    sender = workspace.config.settings("postcards").sender
    row = {"document": name, "sender": sender, "recipient": card["to"], "sent_at": datetime.now()}
    with workspace.sql.begin() as connection:
        return connection.execute(sent.insert().returning(sent.c.number), row).scalar_one()


def all_sent(workspace: Workspace) -> list[dict[str, Any]]:
    with workspace.sql.connect() as connection:
        return [row._asdict() for row in connection.execute(sent.select().order_by("number"))]
