import numpy as np
import pytest
from PIL import Image

pytest.importorskip("bpy")


def test_a_sheet_shows_each_asset_in_its_cell(shop, make, run_cli, tmp_path):
    colors = {"chair": (255, 0, 0, 255), "sofa": (0, 255, 0, 255), "table": (0, 0, 255, 255)}
    for name, color in colors.items():
        mesh = getattr(make, name)()
        mesh.visual.vertex_colors = color
        make.save(mesh, shop.source / f"{name}.glb")
    shop.add()
    result = run_cli("library", "sheet", shop.library, "--out", tmp_path / "sheet.png", "--device", "cpu")
    # Blender prints a warning first on a system with no /etc/mtab.
    assert result.stdout.splitlines()[-1] == f"Wrote {tmp_path / 'sheet.png'}"
    pixels = np.asarray(Image.open(tmp_path / "sheet.png"), dtype=int)
    strong = pixels - np.median(pixels, axis=2, keepdims=True) > 60
    cells = [cell for row in np.split(strong, 2) for cell in np.split(row, 2, axis=1)]
    # By category: chair, dining_table, sofa.
    assert [np.flatnonzero(cell.mean(axis=(0, 1)) > 0.03).tolist() for cell in cells] == [[0], [2], [1], []]
