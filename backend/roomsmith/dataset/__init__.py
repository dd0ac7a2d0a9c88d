"""Labelled image datasets: the plan of a run, its workers, the folder's writers and the report.

`raw` and `worker` run inside Blender, and import only what it bundles. Nothing else here imports bpy.
"""
