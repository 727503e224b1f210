"""A tree zoomed far out, drawn straight into pixels, since QPainter is too slow for so many boxes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import kernel
from baca_gui.ui.pages.tree.layout import Floats, Layout

Shades = NDArray[np.uint8]


def overview(
    layout: Layout,
    x: Floats,
    y: Floats,
    half_width: Floats,
    half_height: float,
    shades: Shades,
    size: tuple[int, int],
) -> Shades:
    """The pixels: 0 for nothing, a box's shade for its edge, and one more for the box itself."""
    pixels = np.zeros(size, np.uint8)
    _plot(layout.parent, x, y, half_width, half_height, shades, pixels)
    return pixels


@kernel
def _fill(pixels: Any, left: float, right: float, top: float, bottom: float, shade: int) -> None:
    if right >= 0 and bottom >= 0:
        for line in range(max(0, int(top)), min(pixels.shape[0], int(bottom) + 1)):
            for place in range(max(0, int(left)), min(pixels.shape[1], int(right) + 1)):
                pixels[line, place] = max(pixels[line, place], shade)


@kernel
def _plot(parent: Any, x: Any, y: Any, half_width: Any, half_height: float, shades: Any, pixels: Any) -> None:
    for box in range(len(parent)):
        above, shade = max(0, parent[box]), int(shades[box])
        left, right = x[box] - half_width[box], x[box] + half_width[box]
        _fill(pixels, min(x[box], x[above]), max(x[box], x[above]), y[above], y[above], shade)
        _fill(pixels, x[box], x[box], y[above], y[box], shade)
        _fill(pixels, left, right, y[box] - half_height, y[box] + half_height, shade + 1)
