"""Postcards, and a record of those that were sent. Every command imports this, so it is light."""

from cueline import Application

APPLICATION = Application(
    __name__,
    kinds={"postcards": "kind:POSTCARDS"},
    blank={"postcards": "Postcards"},
    tables="tables:metadata",
    settings="settings:Settings",
    routes=["routes:router"],
    navigation="routes:navigation",
    commands=["commands:app"],
)
