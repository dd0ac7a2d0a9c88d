"""The editor's custom properties. They are stored in users' files, so they never change."""

ROOM_TYPE = "roomsmith_room_type"  # on a floor
OPENING = "roomsmith_opening"  # door, window or passage
MARKER = "roomsmith_marker"  # True on an opening that only shows where one goes, and is no door itself
KEPT = "roomsmith_kept"  # True on a piece that generating again leaves alone
RECORD = "roomsmith_room"  # JSON, on a room's collection
FLOOR = "roomsmith_floor"  # on a room's collection: the floor object
SOURCE = "roomsmith_source"  # on an annotation: the name or the path of the image that it was made from
