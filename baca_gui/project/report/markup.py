"""Building HTML in which every text is escaped, and the report's drawings."""

from collections.abc import Iterable, Sequence
from html import escape

import numpy as np
from numpy.typing import NDArray

INK, WRONG, GRID = "#2458c5", "#d55e00", "#d8dce4"


class Html(str):
    """Markup. Any other string is text."""


def joined(parts: Iterable[object]) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(str(part)) for part in parts))


def tag(name: str, *children: object, **attributes: object) -> Html:
    """`class_="x"` gives `class="x"`, and `text_anchor` gives `text-anchor`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"' for key, value in attributes.items()
    )
    return Html(f"<{name}{written}>{joined(children)}</{name}>")


def own(text: str) -> Html:
    """The user's words, which may run from right to left."""
    return tag("bdi", text)


def note(*parts: object) -> Html:
    return tag("p", *parts, class_="note")


def table(titles: Sequence[object], rows: Iterable[Sequence[object]], text: Sequence[int] = (0,)) -> Html:
    """Floats are shares. The columns in `text` are aligned left, the others as numbers."""

    def line(kind: str, values: Sequence[object]) -> Html:
        cells = (
            tag(kind, _shown(value)) if column in text else tag(kind, _shown(value), class_="n")
            for column, value in enumerate(values)
        )
        return Html(tag("tr", *cells) + "\n")

    head = [tag("thead", line("th", titles))] if titles else []
    return tag("table", *head, tag("tbody", *(line("td", values) for values in rows)))


def _shown(value: object) -> object:
    return f"{value:.1%}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else value


def bar(share: float) -> Html:
    """A share as a bar, then as a number."""
    parts = (
        tag("rect", width=f"{100 * width:.1f}", height=9, fill=fill)
        for width, fill in ((1, GRID), (share, INK))
    )
    return joined([tag("svg", *parts, width=100, height=9, aria_hidden="true"), tag("span", f"{share:.1%}")])


def share_curve(x: NDArray[np.float64], y: NDArray[np.float64], x_title: str, y_title: str) -> Html:
    """One share against another. The upright axis starts a little below the lowest point."""
    left, right, top, bottom = 64, 620, 12, 200
    lowest = max(0.0, np.ceil(y.min() * 25 - 1) / 25)
    across, up = (left + (right - left) * x, bottom - (bottom - top) * (y - lowest) / (1 - lowest))
    parts = []
    for step in np.linspace(0, 1, 5).tolist():
        height, place = bottom - (bottom - top) * step, left + (right - left) * step
        parts += [
            tag("line", x1=left, x2=right, y1=height, y2=height, stroke=GRID),
            tag("text", f"{lowest + (1 - lowest) * step:.0%}", x=left - 6, y=height + 4, text_anchor="end"),
            tag("text", f"{step:.0%}", x=place, y=bottom + 16, text_anchor="middle"),
        ]
    points = " ".join(f"{one:.1f},{other:.1f}" for one, other in zip(across, up, strict=True))
    parts += [
        tag("polyline", points=points, fill="none", stroke=INK, stroke_width=2),
        tag("text", x_title, x=(left + right) / 2, y=bottom + 36, text_anchor="middle"),
        tag(
            "text", y_title, transform=f"translate(14 {(top + bottom) / 2}) rotate(-90)", text_anchor="middle"
        ),
    ]
    name = f"{y_title} against {x_title.lower()}"
    drawing = tag("g", *parts, font_size=11, fill="#5c6677")
    return tag("svg", drawing, viewBox="0 0 640 244", class_="plot", role="img", aria_label=name)
