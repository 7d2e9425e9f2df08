"""What a run measured. The reports read nothing else, so saved runs can be reported later."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any


@dataclass
class Timing:
    seconds: float  # the median
    runs: int
    peak_mb: float | None = None
    passes: int | None = None


@dataclass
class Check:
    against: str
    difference: float  # the mean, in 8-bit code values
    tolerance: float

    @property
    def passed(self) -> bool:
        return self.difference <= self.tolerance


@dataclass
class RowResult:
    name: str
    title: str
    pixcl: Timing | None = None
    peers: dict[str, Timing] = field(default_factory=dict)
    floor: float | None = None
    checks: list[Check] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    bar: str = ""
    met: bool | None = None

    @property
    def ratio(self) -> float | None:
        """The fastest peer's time over pixcl's."""
        if not self.pixcl or not self.peers:
            return None
        return min(peer.seconds for peer in self.peers.values()) / self.pixcl.seconds

    @property
    def failed(self) -> bool:
        return not self.pixcl or not all(check.passed for check in self.checks)


@dataclass
class TableResult:
    name: str
    hardware: str
    layout: dict[str, Any]
    versions: dict[str, str] = field(default_factory=dict)
    rows: list[RowResult] = field(default_factory=list)


def save(tables: list[TableResult], path: Path) -> None:
    path.write_text(json.dumps([asdict(table) for table in tables], indent=1) + "\n")


def load(paths: list[Path]) -> list[TableResult]:
    """A later file's row replaces an earlier one's of the same table and hardware."""
    merged: dict[tuple[str, str], TableResult] = {}
    for path in paths:
        for fields in json.loads(path.read_text()):
            table = TableResult(**fields | {"rows": [_row(row) for row in fields["rows"]]})
            if earlier := merged.get((table.name, table.hardware)):
                table.rows = list({row.name: row for row in earlier.rows + table.rows}.values())
                table.versions = earlier.versions | table.versions
            merged[table.name, table.hardware] = table
    return list(merged.values())


def _row(fields: dict[str, Any]) -> RowResult:
    row = RowResult(**fields)
    row.pixcl = Timing(**fields["pixcl"]) if fields["pixcl"] else None
    row.peers = {name: Timing(**timing) for name, timing in fields["peers"].items()}
    row.checks = [Check(**check) for check in fields["checks"]]
    return row
