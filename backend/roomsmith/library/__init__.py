"""Asset libraries: importers, the catalogue and retrieval."""
