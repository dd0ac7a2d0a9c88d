"""The built-in furniture and its materials, as arrays. Imports only what Blender bundles."""
