"""Labelled image datasets: the plan of a run, its workers, the folder's writers and the report.

`worker`, `scene_job` and `from_blender` run inside Blender. They, and `raw` and `settings`, which they share
with the backend, import only what Blender bundles. Nothing else here imports bpy.
"""
