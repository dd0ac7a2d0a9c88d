"""A training run's losses and AP, and their picture."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from ..core.files import whole_file

Curve = list[list[float]]  # [step, value] pairs
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_WIDTH, _HEIGHT, _MARGIN = 1000, 760, 100  # of one chart, drawn at twice its final size


@dataclass(slots=True)
class History:
    step: int = 0  # steps taken
    seconds: float = 0.0
    validations: int = 0
    losses: dict[str, Curve] = field(default_factory=dict)
    scores: dict[str, Curve] = field(default_factory=dict)

    def add_losses(self, losses: Mapping[str, float]) -> None:
        """The three stages' losses of one kind are added up."""
        for kind in dict.fromkeys(name.rstrip("012") for name in losses):
            total = sum(loss for name, loss in losses.items() if name.rstrip("012") == kind)
            self.losses.setdefault(kind.replace("_", " "), []).append([self.step, total])

    def add_scores(self, result: Mapping[str, Any]) -> None:
        for kind in ("mask", "box"):
            if result[kind]["AP"] is not None:
                self.scores.setdefault(f"{kind} AP", []).append([self.step, result[kind]["AP"]])

    def summary(self) -> str:
        loss = sum(curve[-1][1] for curve in self.losses.values())
        scores = "".join(f", {name} {curve[-1][1]:.1f}" for name, curve in self.scores.items())
        return f"step {self.step}, loss {loss:.3f}{scores}"

    def draw(self, path: Path) -> None:
        # The untrained model's loss would flatten the rest of the chart.
        charts = [_chart("Loss", {name: curve[1:] or curve for name, curve in self.losses.items()})]
        if self.scores:
            charts.append(_chart("Validation", self.scores))
        picture = Image.new("RGB", (_WIDTH * len(charts), _HEIGHT))
        for number, chart in enumerate(charts):
            picture.paste(chart, (_WIDTH * number, 0))
        with whole_file(path) as draft:
            picture.reduce(2).save(draft)


def _chart(title: str, curves: Mapping[str, Curve]) -> Image.Image:
    picture = Image.new("RGB", (_WIDTH, _HEIGHT), "white")
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(22)
    last = max(curve[-1][0] for curve in curves.values())
    highest = max(value for curve in curves.values() for _, value in curve) or 1
    left, right, top, bottom = _MARGIN, _WIDTH - _MARGIN // 2, _MARGIN, _HEIGHT - _MARGIN
    for share in (0, 0.25, 0.5, 0.75, 1):
        x, y = left + share * (right - left), bottom + share * (top - bottom)
        draw.line([(left, y), (right, y)], "#dddddd", 2)
        draw.text((left - 12, y), f"{share * highest:.3g}", "black", font, "rm")
        draw.text((x, bottom + 12), f"{share * last:,.0f}", "black", font, "mt")
    draw.text((_WIDTH / 2, bottom + 50), "step", "black", font, "mt")
    draw.text((left, 16), title, "black", ImageFont.load_default(30))
    for number, (name, curve) in enumerate(curves.items()):
        colour = _COLOURS[number % len(_COLOURS)]
        points = [(left + s / last * (right - left), bottom + v / highest * (top - bottom)) for s, v in curve]
        draw.line(points, colour, 4, joint="curve")
        draw.circle(points[-1], 6, colour)
        draw.text((left + 150 * number, 60), name, colour, font)
    return picture
