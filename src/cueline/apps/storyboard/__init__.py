"""Screenplays as scenes, shots and lines."""

from cueline.plugins import Application

_ENGINES = {"pan-zoom": "pan_zoom:PanZoom"}

APPLICATION = Application(
    __name__,
    kinds={"storyboard": "kind:STORYBOARD", "adaptation": "prose.questions:ADAPTATION"},
    importers={
        "fountain.storyboard": "own_script:FOUNTAIN_IMPORTER",
        "spmd.storyboard": "importers.fountain:IMPORTER",
        "txt.storyboard": "prose.importer:TEXT_IMPORTER",
        "md.storyboard": "prose.importer:TEXT_IMPORTER",
        "fdx.storyboard": "own_script:FINAL_DRAFT_IMPORTER",
        "pdf.storyboard": "importers.printed_script:PDF_IMPORTER",
        "docx.storyboard": "prose.importer:WORD_IMPORTER",
        "csv.storyboard": "importers.shot_list:IMPORTER",
        "tsv.storyboard": "importers.shot_list:IMPORTER",
        "xlsx.storyboard": "importers.shot_list:IMPORTER",
        "storyboarder.storyboard": "importers.storyboarder:IMPORTER",
        "otio.storyboard": "importers.editors_cut:IMPORTER",
        "xml.storyboard": "importers.editors_cut:IMPORTER",
        "folder.storyboarder": "importers.storyboarder:IMPORTER",
        "folder.pictures": "importers.pictures:IMPORTER",
    },
    exporters={
        "mp4.storyboard": "exporters.animatic:export",
        "srt.storyboard": "exporters.subtitles:export",
        "vtt.storyboard": "exporters.subtitles:export",
        "wav.storyboard": "exporters.table_read:export",
        "mp3.storyboard": "exporters.table_read:export",
        "m4a.storyboard": "exporters.table_read:export",
        "otio.storyboard": "exporters.editors:export",
        "otioz.storyboard": "exporters.editors:export",
        "xml.storyboard": "exporters.editors:export",
        "pdf.storyboard": "exporters.sheets:export",
        "fountain.storyboard": "exporters.script:export",
        "fdx.storyboard": "exporters.script:export",
        "csv.storyboard": "exporters.shot_list:export",
        "xlsx.storyboard": "exporters.shot_list:export",
    },
    engines=_ENGINES,
    default_engines=_ENGINES,
    routes=["routes:router", "cut_routes:router"],
    commands=["commands:app"],
    details="details:details",
    blank={"storyboard": "Storyboard"},
)
