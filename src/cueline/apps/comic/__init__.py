"""Comics and volumes: pages of panels, lettered over their art."""

from cueline.plugins import Application

_ENGINES = {"paste-up": "paste_up:PasteUp"}

APPLICATION = Application(
    __name__,
    kinds={"comic": "kind:COMIC", "volume": "kind:VOLUME"},
    importers={
        "txt.comic": "importers.script:IMPORTER",
        "md.comic": "importers.script:IMPORTER",
        "pdf.comic": "importers.documents:PDF_IMPORTER",
        "docx.comic": "importers.documents:WORD_IMPORTER",
    },
    exporters={
        "pdf.comic": "exporters.pdf:export",
        "pdf.volume": "exporters.pdf:export",
        "cbz.comic": "exporters.cbz:export",
        "cbz.volume": "exporters.cbz:export",
    },
    engines=_ENGINES,
    default_engines=_ENGINES,
    routes=["routes:router"],
    commands=["commands:app"],
    blank={"comic": "Comic", "volume": "Volume of comics"},
)
