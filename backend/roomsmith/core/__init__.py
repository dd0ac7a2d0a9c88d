"""The values that flow through Roomsmith, and their files. Imports only what Blender bundles."""
