"""Measures where things can rest on a mesh, and which parts of its box it fills.

Both come from two height maps over the box, and are given as shares of the box.
"""

from dataclasses import dataclass

import numpy as np

from .assets import Shape, Solid, Surface
from .library_mesh import Mesh

_CELLS = 48  # along each side of the box
_CHUNK = 1024  # triangles at a time, which bounds the memory
_MAX_SURFACES = 3
_MAX_SOLIDS = 9
_WORTH_A_SOLID = 0.02  # share of the box that a further cut must free

Window = tuple[int, int, int, int]  # cells: x0, x1, y0, y1, the ends excluded


@dataclass(frozen=True, slots=True)
class Measures:
    """All that any category needs, since the user may change an asset's category later."""

    hard: Shape  # level surfaces, and the solids
    soft: Shape  # the roughly level tops of cushions and bedding


def measure(mesh: Mesh, size: tuple[float, float, float]) -> Measures:
    corners = mesh.fitted((_CELLS, _CELLS, 1.0)).vertices[mesh.triangles] + (_CELLS / 2, _CELLS / 2, 0)
    bottom, top = _height_maps(corners)
    hard = _surfaces(top, size, unevenness=0.008, narrowest=0.08, rest=1.0)
    # What lies on bedding sinks into its bumps a little; resting on the highest would make it hover.
    tries = (_surfaces(top, size, unevenness, narrowest=0.25, rest=0.5) for unevenness in (0.02, 0.05))
    soft = next(filter(None, tries), ())
    return Measures(Shape(hard, _solids(bottom, top)), Shape(soft))


def _height_maps(corners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest point of the mesh in each cell (x, y); +inf and -inf where there is none."""
    bottom, top = np.full(_CELLS**2, np.inf), np.full(_CELLS**2, -np.inf)
    for start in range(0, len(corners), _CHUNK):
        chunk = corners[start : start + _CHUNK]
        # A triangle that reaches into a cell either has an edge there or covers the whole cell.
        for points in (_along_edges(chunk), _at_cell_centres(chunk)):
            cells = points[:, :2].astype(int).clip(0, _CELLS - 1) @ (_CELLS, 1)
            np.minimum.at(bottom, cells, points[:, 2])
            np.maximum.at(top, cells, points[:, 2])
    return bottom.reshape(_CELLS, _CELLS), top.reshape(_CELLS, _CELLS)


def _counted(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For counts (2, 3): the owners (0, 0, 1, 1, 1) and the ranks (0, 1, 0, 1, 2)."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (counts.cumsum() - counts)[owners]


def _along_edges(corners: np.ndarray) -> np.ndarray:
    starts = corners.reshape(-1, 3)
    spans = np.roll(corners, -1, axis=1).reshape(-1, 3) - starts
    steps = (3 * np.maximum(abs(spans[:, 0]), abs(spans[:, 1]))).astype(int) + 1
    edges, ranks = _counted(steps)
    return starts[edges] + spans[edges] * (ranks / steps[edges])[:, None]


def _at_cell_centres(corners: np.ndarray) -> np.ndarray:
    sides = corners[:, 1:] - corners[:, :1]  # (T, 2, 3)
    large = abs(sides[:, 0, 0] * sides[:, 1, 1] - sides[:, 0, 1] * sides[:, 1, 0]) >= 2  # a cell or more
    corners, sides = corners[large], sides[large]
    low = corners[..., :2].min(axis=1).astype(int)
    spans = corners[..., :2].max(axis=1).astype(int) - low + 1
    owners, ranks = _counted(spans.prod(axis=1))
    centres = low[owners] + np.stack(np.divmod(ranks, spans[owners, 1]), axis=1) + 0.5
    weights = np.einsum("pi,pij->pj", centres - corners[owners, 0, :2], np.linalg.inv(sides[..., :2])[owners])
    heights = corners[owners, 0, 2] + (weights * sides[owners, :, 2]).sum(axis=1)
    return np.column_stack([centres, heights])[(weights >= 0).all(axis=1) & (weights.sum(axis=1) <= 1)]


def _surfaces(
    top: np.ndarray, size: tuple[float, float, float], unevenness: float, narrowest: float, rest: float
) -> tuple[Surface, ...]:
    """The largest level rectangles, largest first. Things rest at the quantile `rest` of their heights."""
    band = unevenness / size[2]
    unused = top > 0.2  # lower down are feet and plinths
    found = []
    for _ in range(2 * _MAX_SURFACES):
        heights = np.sort(top[unused])
        if not len(heights):
            break
        level = heights[
            (np.searchsorted(heights, heights + band, "right") - np.arange(len(heights))).argmax()
        ]
        cells = unused & (top >= level) & (top <= level + band)
        x0, x1, y0, y1 = _largest_rectangle(cells)
        if min((x1 - x0 - 1) * size[0], (y1 - y0 - 1) * size[1]) < narrowest * _CELLS:
            unused &= ~cells
            continue
        unused[x0:x1, y0:y1] = False
        z = float(np.quantile(top[x0:x1, y0:y1], rest))
        # The mesh may fill only a part of the outermost cells.
        found.append(Surface(*_shares(x0 + 0.5, y0 + 0.5, x1 - 0.5, y1 - 0.5), round(z, 4)))
    found.sort(key=lambda s: (s.x0 - s.x1) * (s.y1 - s.y0))
    return tuple(found[:_MAX_SURFACES])


def _shares(*cells: float) -> tuple[float, float, float, float]:
    x0, y0, x1, y1 = (round(cell / _CELLS - 0.5, 4) for cell in cells)
    return x0, y0, x1, y1


def _largest_rectangle(cells: np.ndarray) -> Window:
    # filled[a, b, y]: rows a to b are all set in column y. Runs along y then give each rectangle.
    gaps = np.vstack([np.zeros((1, _CELLS), dtype=np.int16), (~cells).cumsum(axis=0, dtype=np.int16)])
    filled = gaps[None, 1:] == gaps[:-1, None]
    columns = np.arange(1, _CELLS + 1, dtype=np.int16)
    runs = columns - np.maximum.accumulate(~filled * columns, axis=2)
    areas = runs * (columns[None] - columns[:, None] + 1).clip(0)[..., None]
    a, b, y = (int(i) for i in np.unravel_index(areas.argmax(), areas.shape))
    return a, b + 1, y + 1 - int(runs[a, b, y]), y + 1


def _solids(bottom: np.ndarray, top: np.ndarray) -> tuple[Solid, ...]:
    """Cuts the box up, each time where that frees the most empty space."""
    whole = (0, _CELLS, 0, _CELLS)
    cuts = {whole: _best_cut(bottom, top, whole)}
    while len(cuts) + 2 <= _MAX_SOLIDS:
        window = max(cuts, key=lambda w: cuts[w][0])
        if cuts[window][0] < _WORTH_A_SOLID * _CELLS**2:
            break
        cuts |= {part: _best_cut(bottom, top, part) for part in cuts.pop(window)[1]}
    solids = []
    for x0, x1, y0, y1 in cuts:
        left, front, right, back = _shares(x0, y0, x1, y1)
        low, high = (round(float(z), 4) for z in (bottom[x0:x1, y0:y1].min(), top[x0:x1, y0:y1].max()))
        solids.append(Solid(left, front, low, right, back, high))
    return tuple(solids)


def _best_cut(bottom: np.ndarray, top: np.ndarray, window: Window) -> tuple[float, list[Window]]:
    """The volume freed by the best cut into three strips, and the strips.

    Three, since a single cut beside a table's legs leaves legs on both sides, and frees nothing.
    """
    x0, x1, y0, y1 = window
    best: tuple[float, list[Window]] = (0.0, [])
    for axis in (0, 1):
        low, high = (np.moveaxis(heights[x0:x1, y0:y1], axis, 0) for heights in (bottom, top))
        across = np.where(np.isfinite(high), np.arange(high.shape[1]), np.nan)
        tall = _spread(low.min(axis=1), high.max(axis=1))
        wide = _spread(np.fmin.reduce(across, axis=1), np.fmax.reduce(across, axis=1) + 1)
        ends = np.arange(len(tall))
        volumes = tall * wide * (ends[None] - ends[:, None])  # [a, b]: of the strip from a to b
        totals = volumes[0][:, None] + volumes + volumes[:, -1][None]
        totals[np.tril_indices(len(ends), -1)] = np.inf
        a, b = (int(i) for i in np.unravel_index(totals.argmin(), totals.shape))
        if volumes[0, -1] - totals[a, b] > best[0]:
            spans = ((0, a), (a, b), (b, len(ends) - 1))
            strips = [(x0, x1, y0 + i, y0 + j) if axis else (x0 + i, x0 + j, y0, y1) for i, j in spans]
            best = (volumes[0, -1] - totals[a, b], [w for strip in strips if (w := _trimmed(top, strip))])
    return best


def _spread(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """[a, b]: max(high[a:b]) - min(low[a:b]), or 0 where nothing lies in that range."""
    within = np.triu(np.ones((len(low), len(low)), dtype=bool))
    highest = np.fmax.accumulate(np.where(within, high, -np.inf), axis=1)
    lowest = np.fmin.accumulate(np.where(within, low, np.inf), axis=1)
    return np.pad(np.fmax(highest - lowest, 0), ((0, 1), (1, 0)))


def _trimmed(top: np.ndarray, window: Window) -> Window | None:
    x0, x1, y0, y1 = window
    xs, ys = np.isfinite(top[x0:x1, y0:y1]).nonzero()
    if not len(xs):
        return None
    return x0 + int(xs.min()), x0 + int(xs.max()) + 1, y0 + int(ys.min()), y0 + int(ys.max()) + 1
