"""Dataset folders: the plan of a run, its workers, writers and report."""
