"""The report's two plots, as SVG."""

import math
from dataclasses import dataclass

from nosolink.eval.abstaining import Abstaining

_LEFT, _TOP, _WIDTH, _HEIGHT = 56, 14, 390, 260


@dataclass(frozen=True)
class _Axes:
    """Fractions on both axes. The vertical one starts at `floor`."""

    floor: float = 0.0

    def at(self, x: float, y: float) -> tuple[float, float]:
        down = (1 - y) / (1 - self.floor)
        return round(_LEFT + x * _WIDTH, 1), round(_TOP + down * _HEIGHT, 1)

    def line(self, style: str, *points: tuple[float, float]) -> str:
        pixels = dict.fromkeys("{},{}".format(*self.at(*point)) for point in points)
        return f'<polyline class="{style}" points="{" ".join(pixels)}"/>'

    def dot(self, x: float, y: float, radius: float, title: str) -> str:
        left, top = self.at(x, y)
        return f'<circle cx="{left}" cy="{top}" r="{radius:.1f}"><title>{title}</title></circle>'

    def draw(self, across: str, up: str, marks: list[str]) -> str:
        frame = []
        for step in range(6):
            x, y = step / 5, self.floor + (1 - self.floor) * step / 5
            left, top = self.at(x, y)
            frame += [
                self.line("grid", (0, y), (1, y)),
                f'<text x="{left}" y="{_TOP + _HEIGHT + 20}">{x:.0%}</text>',
                f'<text x="{_LEFT - 22}" y="{top + 4}">{y:.0%}</text>',
            ]
        return (
            f'<svg viewBox="0 0 470 320" role="img" aria-label="{up} against {across.lower()}">'
            f'<text x="{_LEFT + _WIDTH / 2}" y="314">{across}</text>'
            f'<text transform="translate(11 {_TOP + _HEIGHT / 2}) rotate(-90)">{up}</text>'
            f"{''.join(frame + marks)}</svg>"
        )


def precision_plot(abstaining: Abstaining) -> str:
    wanted = abstaining.wanted_precision
    lowest = min([wanted, 0.95, *(point.precision for point in abstaining.curve)])
    axes = _Axes(math.floor(lowest * 20) / 20)
    marks = [
        axes.line("guide", (0, wanted), (1, wanted)),
        axes.line("curve", *((point.coverage, point.precision) for point in abstaining.curve)),
    ]
    if point := abstaining.for_precision:
        marks.append(axes.dot(point.coverage, point.precision, 5, f"Threshold {point.threshold:g}"))
    return axes.draw("Mentions answered", "Precision", marks)


def reliability_plot(abstaining: Abstaining) -> str:
    axes, most = _Axes(), max((b.mentions for b in abstaining.bins), default=1)
    marks = [
        axes.line("guide", (0, 0), (1, 1)),
        axes.line("curve", *((b.confidence, b.accuracy) for b in abstaining.bins)),
    ]
    for b in abstaining.bins:
        radius = 2.5 + 9 * math.sqrt(b.mentions / most)
        title = f"{b.accuracy:.1%} of {b.mentions:,} right"
        marks.append(axes.dot(b.confidence, b.accuracy, radius, title))
    return axes.draw("Confidence", "Share right", marks)
