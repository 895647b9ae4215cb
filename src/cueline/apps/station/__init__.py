"""A music folder on air: its library, its running order, and the playing of it."""

from cueline.plugins import Application

APPLICATION = Application(
    __name__,
    kinds={"running-order": "kind:RUNNING_ORDER"},
    exporters={
        "mp3.running-order": "exporters.show:export",
        "csv.running-order": "exporters.aired:export",
    },
    tables="tables:metadata",
    settings="settings:Settings",
    routes=["routes:router"],
    commands=["commands:app"],
    cards={"running-order": {"badge": "station", "icon": "music", "renames": False}},
    navigation="routes:navigation",
)
