"""The materials that one room's furniture and shell share."""

from dataclasses import dataclass

from .materials import GLASS
from .model import Material


@dataclass(frozen=True, slots=True)
class Palette:
    # Furniture
    wood: Material
    other_wood: Material  # of the pieces that were not bought as a set
    carcass: Material  # wardrobes, chests and shelves: the wood, or paint
    paint: Material
    metal: Material  # handles, lamps and thin legs
    stone: Material
    upholstery: Material  # sofas and beds
    accent: Material  # armchairs, ottomans and seat pads
    cushions: tuple[Material, ...]
    bedding: Material
    sheets: Material
    curtain: Material
    towel: Material
    shade: Material  # glows
    colors: tuple[str, ...]  # a pale ground and three accents, for pictures, books and pottery
    rugs: tuple[Material, ...]
    art: tuple[str, ...]  # patterns
    seed: int  # for textures that designs choose themselves
    # Kitchen and bathroom
    fronts: Material
    worktop: Material
    appliance: Material
    tap: Material
    front_style: str  # flat, shaker, raised or slatted
    handle_style: str  # bar, knob, bow or edge
    # Shell
    living_floor: Material
    bedroom_floor: Material
    kitchen_floor: Material
    bathroom_floor: Material
    wall_paint: Material
    feature_wall: Material
    tiles: Material
    splashback: Material
    ceiling: Material
    trim: Material
    door: Material
    window_frame: Material
    glass: Material = GLASS

    def floor(self, room_type: str) -> Material:
        floors = {
            "bedroom": self.bedroom_floor,
            "kitchen": self.kitchen_floor,
            "bathroom": self.bathroom_floor,
        }
        return floors.get(room_type, self.living_floor)

    def wall(self, room_type: str) -> Material:
        return self.tiles if room_type == "bathroom" else self.wall_paint
