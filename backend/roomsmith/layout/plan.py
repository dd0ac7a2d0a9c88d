"""A room as a labelled plan picture."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from ..core.room import Point, Room
from ..core.walls import outline, signed_area, walls_of
from .boxes import Box
from .kinds import BEDS, FIXTURES, KITCHEN_UNITS, SEATS, SOFAS, TABLES

_SUPERSAMPLING = 2
_INK, _FLOOR, _PAPER = "#2b2f36", "#f7f3ea", "#ffffff"
_OPENINGS = {"door": "#e08a1e", "window": "#37a8e0", "passage": "#58b368"}
_FILLS = (
    (BEDS, "#c9b8e0"),
    (SOFAS | SEATS | {"ottoman"}, "#a9c7e8"),
    (TABLES, "#e6c79c"),
    (KITCHEN_UNITS | FIXTURES | {"washing_machine"}, "#b5dcd6"),
    ({"plant"}, "#a9d49a"),
    ({"rug"}, "#eadfd0"),
)


def draw_plan(room: Room, size: int = 900) -> Image.Image:
    """A square picture, seen from above with +Y up. A piece's thick edge is its front."""
    return _Plan(room, size * _SUPERSAMPLING).draw().reduce(_SUPERSAMPLING)


def draw_sheet(rooms: Sequence[Room], size: int = 640) -> Image.Image:
    """Plans side by side; a single room gets the whole picture."""
    if len(rooms) == 1:
        return draw_plan(rooms[0])
    columns = math.ceil(math.sqrt(1.5 * len(rooms))) if len(rooms) > 4 else 2
    sheet = Image.new("RGB", (columns * size, math.ceil(len(rooms) / columns) * size), _PAPER)
    for index, room in enumerate(rooms):
        sheet.paste(draw_plan(room, size), (index % columns * size, index // columns * size))
    return sheet


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text[:40])


class _Plan:
    def __init__(self, room: Room, size: int) -> None:
        self.room, self.size = room, size
        self.image = Image.new("RGB", (size, size), _PAPER)
        self.pen = ImageDraw.Draw(self.image)
        self.line = max(2, size // 500)
        self.font = ImageFont.load_default(max(18, size // 64))
        self.labelled: list[tuple[float, float, float, float]] = []
        self.rings = outline(room)
        xs, ys = zip(*self.rings[0], strict=True)
        self.middle = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        self.scale = 0.84 * size / max(max(xs) - min(xs), max(ys) - min(ys))  # pixels a metre

    def pixel(self, point: Point) -> Point:
        x, y = (point[0] - self.middle[0]) * self.scale, (point[1] - self.middle[1]) * self.scale
        return self.size / 2 + x, self.size / 2 - y

    def draw(self) -> Image.Image:
        for number, ring in enumerate(self.rings):
            self.pen.polygon([self.pixel(point) for point in ring], fill="#c9c9c9" if number else _FLOOR)
        pieces = [(Box.of_piece(piece), piece.category) for piece in self.room.objects]
        pieces = [(box, _printable(name)) for box, name in pieces if self.shows(box)]
        for box, _ in sorted(pieces, key=lambda entry: (entry[0].kind != "rug", entry[0].z0, -entry[0].z1)):
            self.piece(box)
        self.walls()
        for box, name in sorted(
            pieces, key=lambda e: (e[0].z0 > 0.05 or e[0].kind == "rug", -e[0].hx * e[0].hy)
        ):
            self.label(box, name.replace("_", " "))
        self.captions(sum(map(signed_area, self.rings)))
        return self.image

    def shows(self, box: Box) -> bool:
        """Pillow's coordinates overflow far outside the picture."""
        return math.dist((box.x, box.y), self.middle) * self.scale < self.size

    def walls(self) -> None:
        thickness = 4 * self.line
        out = -thickness / 2 / self.scale
        for wall in walls_of(self.room):
            ends = [self.pixel(wall.point(0, out)), self.pixel(wall.point(wall.length, out))]
            self.pen.line(ends, fill=_INK, width=thickness)
            for span in wall.spans:
                ends = [self.pixel(wall.point(along, out)) for along in (span.start, span.end)]
                self.pen.line(ends, fill=_OPENINGS[span.opening.kind], width=thickness + self.line)

    def piece(self, box: Box) -> None:
        corners = [
            self.pixel(box.at(i * box.hx, j * box.hy)) for i, j in ((-1, -1), (1, -1), (1, 1), (-1, 1))
        ]
        if box.kind == "ceiling_lamp":
            self.pen.circle(
                self.pixel((box.x, box.y)), box.hx * self.scale, outline="#d9b310", width=self.line
            )
        elif box.z0 > 1.0 and box.on is None:  # overhead: what is beneath shows through
            self.pen.line([*corners, corners[0]], fill="#7a8699", width=self.line)
        elif box.z0 > 0.05:
            self.pen.polygon(corners, fill="#fbfbfb", outline="#7a8699", width=self.line // 2 + 1)
        else:
            fill = next((colour for kinds, colour in _FILLS if box.kind in kinds), "#d4c3b3")
            self.pen.polygon(corners, fill=fill, outline="#8d8578", width=self.line // 2 + 1)
            if box.kind not in ("rug", "plant", "floor_lamp", "trash_can"):
                self.pen.line(corners[:2], fill=_INK, width=2 * self.line)

    def label(self, box: Box, name: str) -> None:
        """Tries a few spots on the piece, and leaves the name out rather than write over another."""
        text = (
            name.replace(" ", "\n")
            if self.pen.textlength(name, self.font) > 2 * box.hx * self.scale
            else name
        )
        for x, y in ((0, 0), (0, -0.6), (0, 0.6), (-0.7, 0), (0.7, 0), (0.7, -0.8), (-0.7, -0.8)):
            spot = self.pixel(box.at(x * box.hx, y * box.hy))
            x0, y0, x1, y1 = bounds = self.pen.textbbox(spot, text, self.font, "mm", 0, "center")
            if not any(x0 < o[2] + 4 and x1 > o[0] - 4 and y0 < o[3] and y1 > o[1] for o in self.labelled):
                self.labelled.append(bounds)
                colour = _INK if box.z0 <= 0.05 else "#5a6577"
                self.pen.text(spot, text, colour, self.font, "mm", 0, "center")
                return

    def captions(self, area: float) -> None:
        size, room = self.size, self.room
        words = [] if room.id is None else [_printable(str(room.id))]
        title = ", ".join([*words, room.room_type.replace("_", " "), f"{area:.1f} sq m"])
        self.pen.text(
            (size / 2, size * 0.035), title, _INK, ImageFont.load_default(max(22, size // 44)), "mm"
        )
        x, y = size * 0.08, size * 0.965
        metres = 1 if self.scale > size / 20 else 10
        self.pen.line([(x, y), (x + metres * self.scale, y)], fill=_INK, width=self.line)
        self.pen.text((x - 8, y), f"{metres} m", _INK, self.font, "rm")
        for number, (kind, colour) in enumerate(_OPENINGS.items()):
            self.pen.text((size * (0.6 + 0.15 * number), y), kind, colour, self.font, "mm")
