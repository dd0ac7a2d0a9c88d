"""Rooms in an artist's own scene: all that the add-on does, for scripts too."""
