"""The procedural teacher, which makes the networks' training rooms. It never runs at furnishing time."""

from .search import teach

__all__ = ["teach"]
