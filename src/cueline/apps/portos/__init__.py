"""Brings in a PortOS library: storyboards, comics and volumes, with their media and jobs."""

from cueline.plugins import Application

APPLICATION = Application(
    __name__,
    importers={
        "folder.portos": "importer:IMPORTER",
        "postgresql.portos": "importer:IMPORTER",
        "postgres.portos": "importer:IMPORTER",
    },
)
