"""Times pixcl beside the peers that are present, and checks every output."""

import argparse
import importlib
import pkgutil
import sys
import tempfile
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from bench import machine, report, results, tables
from bench.harness import TABLES, Row, Table, run_row
from bench.session import Session

ROOT = Path(__file__).parent.parent


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python3 -m bench", description=__doc__)
    add = parser.add_argument
    add("select", nargs="*", metavar="TABLE[/ROW]", help="what to run, with * as a wildcard")
    add("--list", action="store_true", help="name the selected rows and stop")
    add("--build", type=Path, default=ROOT / "build", help="the folder of pixcl and libpixcl.so")
    add("--gpu", default="gpu", metavar="DEVICE", help="the GPU tables' device, such as opencl:1")
    add("--shrink", type=int, default=1, metavar="N", help="divide the sides by N, for a trial")
    add("--json", type=Path, metavar="FILE", help="save the results")
    add(
        "--write",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="only fill the page from saved results",
    )
    add(
        "--page",
        type=Path,
        default=ROOT / "docs/performance.md",
        help="the page that --write fills",
    )
    return parser.parse_args()


def selected(patterns: list[str]) -> Iterator[tuple[Table, list[Row]]]:
    for module in pkgutil.iter_modules(tables.__path__):
        importlib.import_module(f"{tables.__name__}.{module.name}")
    patterns = [pattern if "/" in pattern else f"{pattern}/*" for pattern in patterns or ["*"]]
    for table in TABLES:
        names = [(row, f"{table.name}/{row.name}") for row in table.rows]
        if rows := [row for row, name in names if any(fnmatch(name, p) for p in patterns)]:
            yield table, rows


def begin(table: Table, session: Session) -> results.TableResult:
    session.cores = machine.confine(table.cores)
    session.versions = {}
    session.note_version("pixcl", [session.pixcl, "--version"])
    threads = "One thread" if session.cores == 1 else f"{session.cores} threads"
    hardware = f"{threads} of {machine.cpu_name()}"
    if table.gpu:
        hardware = f"{session.gpu_name}, with {hardware}"
    if session.shrink > 1:
        hardware += f", sides divided by {session.shrink}"
    return results.TableResult(table.name, hardware, table.layout, session.versions)


def run(chosen: list[tuple[Table, list[Row]]], session: Session, saved: Path | None) -> bool:
    """Returns whether pixcl did every job, with the right output."""
    done = []
    for table, rows in chosen:
        if table.gpu and not session.gpu_name:
            print(f"{table.name}: skipped, as there is no such device as {session.gpu}")
            continue
        done.append(result := begin(table, session))
        print(f"{table.name}: {result.hardware}", flush=True)
        for row in rows:
            result.rows.append(run_row(row, session))
            print(report.as_text(result, result.rows[-1]), flush=True)
            if saved:
                results.save(done, saved)
        if mean := report.mean_text(result):
            print(" ", mean.replace("**", ""))
    return not any(row.failed for table in done for row in table.rows)


def main() -> int:
    args = parse_arguments()
    if args.write:
        report.write_page(args.page, results.load(args.write))
        return 0
    chosen = list(selected(args.select))
    if unmatched := [pattern for pattern in args.select if not any(selected([pattern]))]:
        sys.exit(f"no row matches {' '.join(unmatched)}; --list names them")
    if args.list:
        print(*(f"{table.name}/{row.name}" for table, rows in chosen for row in rows), sep="\n")
        return 0
    with tempfile.TemporaryDirectory(prefix="pixcl-bench-") as scratch:
        session = Session(args.build.resolve(), Path(scratch), args.gpu, args.shrink)
        return 0 if run(chosen, session, args.json) else 1


sys.exit(main())
