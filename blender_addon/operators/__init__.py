"""Each operator reads its properties, calls the package and reports."""
