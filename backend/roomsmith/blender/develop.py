"""From rendered light to an sRGB picture, as a camera on automatic would take it."""

import numpy as np

LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)
MIDTONE = 0.41  # where the picture's typical brightness is put
HIGHLIGHT = 1.3  # nine tenths of the picture stay below this
KNEE = 0.5  # brighter tones are compressed, and never clip
GLARE = 0.09  # the share of light beyond white that a lens scatters around windows and lamps
WHITE_BALANCE = 0.62  # how much of the highlights' colour cast is taken out


def exposure(light: np.ndarray, step: int = 4) -> np.ndarray:
    """The gain for each colour of a (H, W, 3) linear picture, metered at every `step`th pixel."""
    colors = light[::step, ::step].reshape(-1, 3)
    brightness = colors @ LUMA
    seen = brightness > 1e-5  # the void around an open scene has no say
    if not seen.any():
        return np.ones(3, np.float32)
    colors, brightness = colors[seen], brightness[seen]
    low, middle, high = np.quantile(brightness, (0.05, 0.5, 0.9))
    typical = np.sqrt(np.clip(brightness, low, high)).mean() ** 2
    bright = brightness >= middle
    cast = (colors[bright] / brightness[bright, None]).mean(axis=0)
    balance = np.clip(cast, 0.6, 1.5) ** -WHITE_BALANCE
    return (min(MIDTONE / typical, HIGHLIGHT / high) * balance / (balance @ LUMA)).astype(np.float32)


def _curve() -> np.ndarray:
    """8-bit sRGB by the square root of the exposed light, in 4,096 steps up to a light of 16."""
    light = np.linspace(0, 4, 4096) ** 2
    over = np.maximum(light - KNEE, 0)
    tone = np.minimum(light, KNEE) + (1 - KNEE) * over / (over + 1 - KNEE)
    tone *= (tone + 0.01) / (tone + 0.025) * 1.025 / 1.01  # a toe, for deep shadows
    encoded = np.where(tone < 0.0031308, 12.92 * tone, 1.055 * tone ** (1 / 2.4) - 0.055)
    return np.round(255 * encoded).astype(np.uint8)


CURVE = _curve()


def _bell(x: np.ndarray) -> np.ndarray:
    return (np.exp(-0.5 * x**2) * (np.abs(x) < 5)).astype(np.float32)  # numbers near 0 are slow to multiply


def _halo(light: np.ndarray) -> np.ndarray:
    """A wide blur. Each axis is summed into cells, which are spread out again by a bell curve."""
    cell = -(-max(light.shape) // 80)
    cells = [np.arange(0, length, cell) for length in light.shape[:2]]
    coarse = np.add.reduceat(np.add.reduceat(light, cells[0], axis=0), cells[1], axis=1)
    down, across = (
        _bell((np.arange(length)[:, None] - starts - (cell - 1) / 2) / (2 * cell))
        for length, starts in zip(light.shape, cells, strict=False)
    )
    return (down @ coarse.transpose(2, 0, 1) @ across.T).transpose(1, 2, 0) / (8 * np.pi * cell**2)


def develop(light: np.ndarray, gain: np.ndarray) -> np.ndarray:
    exposed = np.clip(light * gain, 0, 16)
    exposed += GLARE * _halo(np.clip(exposed - 1, 0, 6))
    steps = np.sqrt(np.minimum(exposed, 16)) * np.float32(4095 / 4)
    return CURVE[(steps + 0.5).astype(np.uint16)]
