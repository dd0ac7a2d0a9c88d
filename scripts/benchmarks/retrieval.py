"""Times retrieval from 200 and from 20,000 indexed assets. The libraries have no meshes, so none is opened.

python scripts/benchmarks/retrieval.py
"""

import tempfile
import time
from pathlib import Path

import numpy as np

from roomsmith.core.assets import Shape, Surface
from roomsmith.core.categories import CATEGORIES, Size
from roomsmith.core.library_index import INDEX, TABLE, Record, index_bytes
from roomsmith.core.library_table import table_bytes
from roomsmith.core.measure import Measures
from roomsmith.library.catalogue import Catalogue

QUERIES, ROUNDS = 20_000, 5
TOP = Shape((Surface(-0.5, -0.5, 0.5, 0.5, 1.0),))


def draw_sizes(categories: list[str], count: int, rng: np.random.Generator) -> list[tuple[str, Size]]:
    """Sizes from a quarter below to a quarter above each category's range."""
    names = [categories[number % len(categories)] for number in range(count)]
    low, high = np.array([(CATEGORIES[name].smallest, CATEGORIES[name].largest) for name in names]).swapaxes(
        0, 1
    )
    sizes = rng.uniform(0.75 * low, 1.25 * high).round(3).tolist()
    return [(name, (width, depth, height)) for name, (width, depth, height) in zip(names, sizes, strict=True)]


def write_library(folder: Path, assets: list[tuple[str, Size]]) -> None:
    records = [
        Record(
            f"user/{number}", "", f"{number:020}.npz", (), size, Measures(TOP, TOP), {"category": category}
        )
        for number, (category, size) in enumerate(assets)
    ]
    (folder / INDEX).write_bytes(index_bytes(records))
    (folder / TABLE).write_bytes(table_bytes({"id": record.id} | record.row for record in records))


def microseconds(catalogue: Catalogue, queries: list[tuple[str, Size]]) -> float:
    start = time.process_time()
    for category, size in queries:
        catalogue.retrieve(category, size, 0.5)
    return (time.process_time() - start) / len(queries) * 1e6


def main() -> None:
    rng = np.random.default_rng(0)
    print(f"CPU time, the median of {ROUNDS} rounds of {QUERIES:,} random sizes")
    print(f"{'assets':28}{'open, s':>9}{'first pass, µs':>16}{'second pass, µs':>17}")
    for title, categories in (("in 56 categories", list(CATEGORIES)), ("all sofas", ["sofa"])):
        queries, figures = draw_sizes(categories, QUERIES, rng), []
        for count in (200, 20_000):
            with tempfile.TemporaryDirectory() as folder:
                write_library(Path(folder), draw_sizes(categories, count, rng))
                start = time.process_time()
                data = Catalogue.open([Path(folder)]).to_json()
                opening = time.process_time() - start
            fresh = (Catalogue.from_json(data) for _ in range(ROUNDS))
            first, second = np.median([[microseconds(c, queries) for _ in range(2)] for c in fresh], axis=0)
            figures.append(np.array([first, second]))
            print(f"{f'{count:,} {title}':28}{opening:9.2f}{first:16.1f}{second:17.1f}")
        first, second = figures[1] / figures[0]
        print(f"{'ratio':37}{first:16.2f}{second:17.2f}")
    queries = draw_sizes(list(CATEGORIES), QUERIES, rng)
    first, second = (microseconds(Catalogue(), queries) for _ in range(2))
    print(f"{'built in, one round':37}{first:16.1f}{second:17.1f}")


if __name__ == "__main__":
    main()
