"""Rooms in Blender: floors in, scenes and frames out. Imports only what Blender bundles."""
