"""A document kind and an engine of your own, on Cueline's render core."""

import sys

from cueline import DocumentKind, Engine, Field, Item, ItemKind, Job, Recipe, Slot, Workspace


class Poet(Engine):
    capability = "text"

    def render(self, job: Job) -> str:
        return f"Roses are red, and this one is for {job.params['name']}."


def verse(card: Item) -> Recipe:
    return Recipe("text", {"name": card["name"]})


CARDS = DocumentKind("cards", [ItemKind("card", {"name": Field(str)}, {"verse": Slot(verse)})])


def main(folder: str) -> None:
    with Workspace(folder, kinds=[CARDS], engines={"poet": Poet()}) as workspace:
        # The edit and its render commit together, or not at all.
        with workspace.edit("birthdays", CARDS) as cards:
            card = cards.add("card", {"name": "the baker"})
            slot = cards.render(card.id, "verse")
        with workspace.worker():
            print(workspace.wait(slot, timeout=30).text)


if __name__ == "__main__":
    main(sys.argv[1])
