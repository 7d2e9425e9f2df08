"""Results as lines for a terminal and as the tables of docs/performance.md."""

import re
import statistics
from pathlib import Path

from bench import chart
from bench.results import RowResult, TableResult, Timing

VERDICTS = {True: "met", False: "**missed**", None: "not judged"}
MARKED = re.compile(r"(<!-- bench: (\S+) -->\n).*?(<!-- /bench -->)", re.DOTALL)


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{figure(seconds)} s" if seconds >= 1 else f"{figure(seconds * 1000)} ms"


def timing_text(timing: Timing) -> str:
    return duration(timing.seconds) + (f", {timing.peak_mb:.0f} MB" if timing.peak_mb else "")


def cells(table: TableResult, row: RowResult) -> dict[str, str]:
    if not row.pixcl:
        return {"Job": row.title, "pixcl": "**failed**"}
    peers = sorted(row.peers.items(), key=lambda peer: peer[1].seconds)
    if table.layout.get("growth"):
        measured = {
            "Before": "".join(timing_text(timing) for _, timing in peers),
            "After": timing_text(row.pixcl),
            "Growth": f"{figure(1 / row.ratio)}x" if row.ratio else "",
        }
    else:
        measured = {
            "pixcl": timing_text(row.pixcl),
            "Others": "; ".join(f"{name} {timing_text(timing)}" for name, timing in peers),
            "Ratio": f"{figure(row.ratio)}x" if row.ratio else "",
        }
    differing = [check.against for check in row.checks if not check.passed]
    return {
        "Job": row.title,
        **measured,
        "Floor": duration(row.floor),
        "Distance": f"{figure(row.pixcl.seconds / row.floor)}x" if row.floor else "",
        "Bar": f"{row.bar}: {VERDICTS[row.met]}" if row.bar else "",
        "Output": f"**differs from {', '.join(differing)}**"
        if differing
        else ("" if row.checks else "not checked"),
    }


def as_text(table: TableResult, row: RowResult) -> str:
    shown = cells(table, row)
    del shown["Job"]
    parts = [f"{heading}: {text}".replace("**", "") for heading, text in shown.items() if text]
    checks = [f"{check.against} {check.difference:.2g}/{check.tolerance:g}" for check in row.checks]
    details = [f"mean difference/allowed: {', '.join(checks)}"] if checks else []
    details += [note.partition("\n")[0][:300] for note in row.notes]
    return f"  {row.name:<17}" + f"\n{'':19}".join([" | ".join(parts), *details])


def mean_text(table: TableResult) -> str:
    """The geometric mean of the ratios, for a table that has a bar for it."""
    ratios = [row.ratio for row in table.rows if row.ratio]
    if "mean" not in table.layout or not ratios:
        return ""
    mean, bar = statistics.geometric_mean(ratios), table.layout["mean"]
    verdict = VERDICTS[mean >= bar]
    return f"The geometric mean of {len(ratios)} ratios is {figure(mean)}x. Bar: {bar}x: {verdict}."


def caption(table: TableResult) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in table.versions.items())
    return f"{table.hardware}. {versions}. Command: `python3 -m bench {table.name}`"


def as_markdown(table: TableResult) -> str:
    rows = [cells(table, row) for row in table.rows]
    captions = list(filter(None, [mean_text(table), caption(table)]))
    headings = [heading for heading in max(rows, key=len) if any(row.get(heading) for row in rows)]
    lines = [headings, ["---"] * len(headings)]
    lines += [[row.get(heading, "") for heading in headings] for row in rows]
    return "\n\n".join(["\n".join(f"| {' | '.join(line)} |" for line in lines), *captions])


def write_page(page: Path, tables: list[TableResult]) -> None:
    """Fills each `<!-- bench: NAME -->` ... `<!-- /bench -->`, where NAME is a table or "chart"."""

    def fill(marked: re.Match[str]) -> str:
        if marked[2] == "chart":
            picture = page.with_suffix(".svg")
            picture.write_text(chart.draw(tables))
            parts = [f"![The fastest peer's time over pixcl's, for each job]({picture.name})"]
        else:
            parts = [as_markdown(table) for table in tables if table.name == marked[2]]
        return marked[1] + "\n\n".join(parts) + "\n" + marked[3] if parts else marked[0]

    page.write_text(MARKED.sub(fill, page.read_text()))
