"""The cost of the built-in furniture: every asset at its native size, and every texture pattern."""

import time

import numpy as np

from roomsmith.core.categories import CATEGORIES
from roomsmith.furniture.assets import asset_ids, native_size, shape_of
from roomsmith.furniture.build import build_model
from roomsmith.furniture.textures import PATTERNS, pixels, texture_key


def main() -> None:
    assets = {asset: native_size(asset) for category in CATEGORIES for asset in asset_ids(category)}
    costs = []
    for asset, size in assets.items():
        start = time.thread_time()
        triangles = len(build_model(asset, size, "farmhouse/1").triangles)
        costs.append((1000 * (time.thread_time() - start), triangles))
    mean, most = np.mean(costs, axis=0), np.max(costs, axis=0)
    print(f"{len(assets)} assets; times are the processor's")
    print(f"mesh: {mean[0]:.2f} ms on average, {most[0]:.1f} ms at most")
    print(f"triangles: {mean[1]:,.0f} on average, {most[1]:,.0f} at most")

    start = time.thread_time()
    for asset, size in assets.items():
        shape_of(asset, size)
    print(f"shape: {1e6 * (time.thread_time() - start) / len(assets):.1f} µs on average")

    start = time.thread_time()
    for pattern in PATTERNS:
        pixels(texture_key(pattern, ("d9bd94", "8a5a3a", "2c666c"), 0))
    print(f"all {len(PATTERNS)} texture patterns: {1000 * (time.thread_time() - start):.0f} ms")


if __name__ == "__main__":
    main()
