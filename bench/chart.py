"""One SVG chart: how many times as fast as the fastest peer, on a logarithmic axis."""

import math
from xml.sax.saxutils import escape

from bench.results import TableResult

WIDTH, LABELS, LINE, TOP = 860, 380, 22, 56
AHEAD, BEHIND, GRID, INK = "#2b7bba", "#d9730d", "#d5d9de", "#1f2328"
TICKS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{attributes}>{escape(text)}</text>'


def draw(tables: list[TableResult]) -> str:
    groups = [
        (f"{table.layout['chart']}: {table.hardware}", bars)
        for table in tables
        if "chart" in table.layout
        and (bars := [(row.title, row.ratio) for row in table.rows if row.ratio and not row.failed])
    ]
    ratios = [1.0, 2.0] + [ratio for _, bars in groups for _, ratio in bars]
    low, high = math.log(min(ratios) / 1.2), math.log(max(ratios))
    height = TOP + LINE * sum(len(bars) + 1.5 for _, bars in groups)

    def x_of(ratio: float) -> float:
        return LABELS + (WIDTH - LABELS - 60) * (math.log(ratio) - low) / (high - low)

    parts = [_text(12, 22, "The fastest peer's time over pixcl's", ' font-size="15"')]
    for tick in (tick for tick in TICKS if low <= math.log(tick) <= high):
        colour = INK if tick == 1 else GRID
        parts.append(f'<path d="M{x_of(tick):.0f} {TOP - 8}V{height:.0f}" stroke="{colour}"/>')
        parts.append(_text(x_of(tick), TOP - 14, f"{tick:g}x", ' text-anchor="middle"'))
    y = float(TOP)
    for heading, bars in groups:
        parts.append(f'<rect y="{y:.0f}" width="{WIDTH}" height="{LINE - 2}" fill="#eef1f4"/>')
        parts.append(_text(12, y + 14, heading, ' font-weight="bold"'))
        for title, ratio in bars:
            y += LINE
            left, right = sorted((x_of(1), x_of(ratio)))
            parts += [
                _text(LABELS - 8, y + 14, title.replace("`", ""), ' text-anchor="end"'),
                f'<rect x="{left:.0f}" y="{y + 2:.0f}" width="{right - left:.0f}" height="15"'
                f' fill="{AHEAD if ratio >= 1 else BEHIND}"/>',
                _text(right + 5, y + 14, f"{ratio:.1f}x"),
            ]
        y += 1.5 * LINE
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height:.0f}"'
        f' font-family="sans-serif" font-size="12" fill="{INK}">\n'
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )
