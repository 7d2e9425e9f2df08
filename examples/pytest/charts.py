"""The code under test: it draws a bar chart."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT, GAP = 240, 120, 4
THEMES = {"light": ((255, 255, 255), (47, 95, 224)), "dark": ((20, 23, 28), (125, 162, 255))}


def bar_chart(values: Sequence[float], theme: str = "light") -> NDArray[np.uint8]:
    paper, ink = THEMES[theme]
    chart = np.full((HEIGHT, WIDTH, 3), paper, np.uint8)
    step = WIDTH // len(values)
    for index, value in enumerate(values):
        top = HEIGHT - round(value / max(values) * (HEIGHT - GAP))
        chart[top:, index * step + GAP : (index + 1) * step - GAP] = ink
    return chart
