"""Paintings, photographs, screens and print. None of them repeats."""

import numpy as np

from .canvas import Rng, filled, grid, mix, noise, rgb, shaded, speckle, zigzag

_ART = (192, 256)
_INK = rgb(0.1, 0.1, 0.11)
_PAPER = rgb(0.93, 0.92, 0.88)
_SKIES = (
    (rgb(0.3, 0.5, 0.78), rgb(0.82, 0.88, 0.92)),
    (rgb(0.3, 0.33, 0.52), rgb(0.98, 0.7, 0.42)),
    (rgb(0.58, 0.63, 0.68), rgb(0.92, 0.89, 0.82)),
)


def _sky(rng: Rng) -> tuple[np.ndarray, np.ndarray]:
    """A clouded sky, and its colour at the horizon."""
    x, y = grid(*_ART)
    high, low = _SKIES[rng.randint(len(_SKIES))]
    return mix(mix(high, low, y * 1.9 + 0 * x), _PAPER, 0.8 * noise(rng, _ART, 9, 4, 4) - 0.1), low


def landscape(inks: np.ndarray, rng: Rng) -> np.ndarray:
    _, y = grid(*_ART)
    picture, haze = _sky(rng)
    land = (
        inks[1] + (rgb(0.2, 0.33, 0.12), rgb(0.5, 0.36, 0.16), rgb(0.12, 0.22, 0.25))[rng.randint(3)] * 3
    ) / 4
    relief = rng.uniform(0.04, 0.16)
    for ridge in range(4):
        line = (
            0.4
            + 0.11 * ridge
            + relief
            / (1 + 0.5 * ridge)
            * (noise(rng, (1, _ART[1]), 1, 4, 2) + 0.15 * noise(rng, (1, _ART[1]), 1, 16, 4))
        )
        ground = shaded(
            land + (haze * 0.8 - land) * (0.7 - 0.23 * ridge),
            0.07 * (1 + ridge) * noise(rng, _ART, 16, 14, 4),
        )
        picture = mix(picture, ground, (y - line) * 150)
    if rng.rand() < 0.5:  # a lake mirrors the scene
        picture[136:] = shaded(picture[135:23:-2], 0.08 * noise(rng, (56, _ART[1]), 40, 8) - 0.15)
    return picture


def meadow(inks: np.ndarray, rng: Rng) -> np.ndarray:
    """Trees over a field of flowers, in dabs of paint."""
    x, y = grid(*_ART)
    picture, haze = _sky(rng)
    dabs, green = noise(rng, _ART, 48, 44, 2), rgb(0.36, 0.44, 0.22)
    crowns = y - 0.42 + 0.22 * noise(rng, (1, _ART[1]), 1, 9, 2).clip(0, 1) + 0.04 * dabs
    picture = mix(picture, shaded(green * 0.55 + haze * 0.1, 0.35 * dabs), 60 * crowns)
    field = mix(green * 1.2, rgb(0.76, 0.68, 0.38), 0.4 + noise(rng, _ART, 14, 4, 3))
    picture = mix(picture, shaded(field, 0.16 * dabs), 50 * (y - 0.52 + 0.05 * x))
    for ink in (*inks[1:3], _PAPER):
        picture = mix(picture, ink, 6 * (noise(rng, _ART, 56, 60) - 2.1 + 1.7 * y) * (y > 0.55))
    return picture


def skyline(inks: np.ndarray, rng: Rng) -> np.ndarray:
    x, y = grid(*_ART)
    picture, haze = _sky(rng)
    for row, count in enumerate((23, 15, 10)):
        tower = (x * count).astype(int)
        wall = shaded(
            (haze * (2 - row) + inks[1] + _INK * 2 * row) / (3 + row),
            rng.normal(0, 0.15, count)[tower] + 0 * y,
        )
        windows = (zigzag(x * 64) > 0.5) & (zigzag(y * 40) > 0.5) & (noise(rng, _ART, 40, 64) > 0)
        picture = mix(
            picture, mix(wall, haze, 0.5 * windows), y > rng.uniform(0.2, 0.65, count)[tower] + 0.14 * row
        )
    return picture if rng.rand() < 0.6 else picture.mean(axis=2, keepdims=True).repeat(3, axis=2)


def abstract(inks: np.ndarray, rng: Rng) -> np.ndarray:
    picture = filled(inks[0], _ART)
    brush = 0.3 * noise(rng, _ART, 70, 10, 2)
    for ink in (*inks[1:], _PAPER, _INK):
        picture = mix(picture, ink, 2.5 * (noise(rng, _ART, 5, 4, 4) + brush - 0.3 - 0.5 * (ink is _INK)))
    return shaded(picture, 0.1 * brush)


def shapes(inks: np.ndarray, rng: Rng) -> np.ndarray:
    x, y = grid(*_ART)
    picture = filled(_PAPER, _ART)
    for ink in (*inks, *inks[1:], _INK):
        u, v, size = x - rng.uniform(0.25, 0.75), y - rng.uniform(0.22, 0.78), rng.uniform(0.12, 0.25)
        radius = np.hypot(u, v)
        arches = np.minimum(np.minimum(size - radius, -v), (zigzag(radius * 28) - 0.6) / 40)
        forms = (size - radius, np.minimum(size - radius, v), size - np.maximum(abs(u) * 1.6, abs(v)))
        picture = mix(picture, ink, 200 * (arches if ink is _INK else forms[rng.randint(3)]))
    return shaded(picture, 0.025 * speckle(rng, _ART))


def botanical(inks: np.ndarray, rng: Rng) -> np.ndarray:
    x, y = grid(*_ART)
    picture = filled(_PAPER, _ART)
    for lean in rng.uniform(-0.45, 0.45, 3):
        top = rng.uniform(0.08, 0.35)
        out = np.abs(x - 0.5 - lean * (0.92 - y) ** 2)
        along = ((y + 0.7 * out - top) / (0.8 - top)).clip(0, 1)
        width = 0.17 * np.sqrt(np.abs(np.sin(np.pi * along))) + 1e-4
        leaves = np.sin(np.pi * np.minimum(out / width, 1)) * 0.7 - zigzag(along * 9)
        stem = (out < 0.004) & (y > top) & (y < 0.92)
        green = (inks[1] + rgb(0.2, 0.36, 0.2) * 3) * rng.uniform(0.18, 0.3)
        picture = mix(picture, green, np.maximum(8 * leaves, stem))
    return picture


def portrait(inks: np.ndarray, rng: Rng) -> np.ndarray:
    """One to three sitters, out of focus."""
    x, y = grid(*_ART)
    picture = shaded(mix(inks[0], inks[1] * 0.6, 0.6 + noise(rng, _ART, 4, 5, 3)), -0.3 * y + 0 * x)
    count = rng.randint(1, 4)
    for place in (np.arange(count) + 1) / (count + 1):
        u, v = (x - place) * (1 + 0.3 * count), y - rng.uniform(0.34, 0.46)
        skin = rgb(0.9, 0.7, 0.58) * rng.uniform(0.5, 1)
        layers = (
            (inks[rng.randint(len(inks))] * 0.8, 0.66, 0.42, 0.47),
            (rgb(0.3, 0.2, 0.12) * rng.uniform(0.3, 1.5), -0.03, 0.17, 0.19),
            (skin * 0.85, 0.16, 0.06, 0.1),
            (skin, 0.02, 0.125, 0.16),
        )
        for ink, drop, wide, tall in layers:
            picture = mix(
                picture,
                shaded(ink, -0.25 * (u / wide).clip(-1, 1) + 0 * v),
                14 * (1 - np.hypot(u / wide, (v - drop) / tall)),
            )
        eyes = np.hypot(np.abs(u) - 0.05, 2 * v)
        picture = mix(picture, skin * 0.35, 1.3 - np.minimum(eyes, np.hypot(u * 0.6, 3 * (v - 0.1))) * 45)
    return picture


def _lettering(rng: Rng, rows: int, columns: int) -> np.ndarray:
    """A mask that reads as lines of text from afar."""
    words = rng.rand(rows // 4 + 1, columns // 2 + 1).repeat(4, axis=0).repeat(2, axis=1)[:rows, :columns]
    return (words > 0.25) & (np.arange(rows)[:, None] % 4 < 2)


def desktop(inks: np.ndarray, rng: Rng) -> np.ndarray:
    picture = landscape(inks, rng)
    for _ in range(rng.randint(0, 3)):
        top, left = rng.randint(6, 60), rng.randint(20, 100)
        window = picture[top : top + 115, left : left + 145]
        window[:], window[:8], window[8:, :30] = 0.95, inks[1], 0.82
        window[16:104, 38:135][_lettering(rng, 88, 97)] = 0.5
    picture[-9:] = 0.15
    for icon in range(9):
        picture[-7:-2, 4 + 9 * icon : 10 + 9 * icon] = rng.uniform(0.3, 1, 3)
    return picture


def keyboard(inks: np.ndarray, rng: Rng) -> np.ndarray:
    x, y = grid(60, 168)
    across = zigzag(x * 14 + rng.rand(5)[(y * 5).astype(int)])
    across = np.where((y > 0.8) & (np.abs(x - 0.47) < 0.2), 0.5, across)
    key = np.minimum(across, zigzag(y * 5))
    return mix(mix(inks[0], inks[1], key > 0.2), 1 - inks[1], 0.5 * (key > 0.8))


SPINES = 32  # side by side in the picture that `spines` draws; the edge of the pages follows them


def spines(inks: np.ndarray, rng: Rng) -> np.ndarray:
    """Book spines, 12 pixels each. The top rows are plain, for the covers to take their colour from."""
    picture = np.empty((96, SPINES + 1, 12, 3), np.float32)
    stock = np.concatenate(
        [inks, [_PAPER, _PAPER, _INK, rgb(0.55, 0.13, 0.12), rgb(0.13, 0.22, 0.38), rgb(0.75, 0.6, 0.3)]]
    )
    for spine in picture.transpose(1, 0, 2, 3):
        cover = stock[rng.randint(len(stock))] * rng.uniform(0.7, 1.05)
        letters = _INK if cover.mean() > 0.5 else _PAPER
        spine[:] = cover
        if rng.rand() < 0.5:
            spine[rng.randint(66, 82) : rng.randint(84, 97)] = stock[rng.randint(len(stock))]
        top, count = rng.randint(10, 24), rng.randint(18, 44)
        spine[top : top + count, 4:8][rng.rand(count, 4) > 0.4] = letters
        spine[86:90, 4:8] = letters
    picture[:, -1] = shaded(_PAPER, 0.06 * speckle(rng, (1, 12)) - 0.06)
    return picture.reshape(96, -1, 3)


def label(inks: np.ndarray, rng: Rng) -> np.ndarray:
    """A bottle's label or a book's cover."""
    picture, letters = filled(inks[0], (128, 128)), _INK if inks[0].mean() > 0.5 else _PAPER
    picture[52:104, 24:104] = mix(inks[1], inks[-1], 0.5 + 2 * noise(rng, (52, 80), 4, 5, 3))
    picture[14:26, 22:106][
        (rng.rand(3, 42) > 0.3).repeat(4, axis=0).repeat(2, axis=1) & (np.arange(84) % 8 < 6)
    ] = letters
    picture[34:42, 34:94][_lettering(rng, 8, 60)] = letters
    picture[116:] = inks[1]
    return picture
