"""Files in and out: the table of importers and exporters, and the merge behind an import."""
