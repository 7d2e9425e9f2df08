"""The npm package against jest-image-snapshot and odiff's server.

It needs `node/pack` first, and `npm install --prefix bench` for odiff.
"""

import json
import os
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from bench import screenshots
from bench.bars import faster
from bench.harness import Job, Peers, Reference, Table
from bench.inputs import Pixels
from bench.runners import Runner, execute
from bench.session import Session

NODE = Table("node", cores=2)

ROOT = Path(__file__).parents[2]
SIZE = 1280, 2400
PAIRS = 200
DISTINCT_PAIRS = 20
WARM_UP_PAIRS = 2


def window(session: Session, variant: str, index: int, level: int) -> Path:
    path = session.scratch / f"window-{variant}-{index}-{level}.png"
    if not path.exists():
        whole = Image.open(screenshots.screenshot(session, variant))
        width, height = map(min, session.size(*SIZE), whole.size)
        x = (whole.width - width) * (index % 3) // 2
        y = (whole.height - height) * index // DISTINCT_PAIRS
        whole.crop((x, y, x + width, y + height)).save(path, compress_level=level)
    return path


def folder(session: Session, variant: str, every: int = 1, level: int = 6) -> Path:
    """One picture in `every` is of the variant, and the rest are of the baseline's page."""
    path = session.scratch / f"windows-{variant}-{every}-{level}"
    if not path.exists():
        path.mkdir()
        for i in range(max(PAIRS // session.shrink, DISTINCT_PAIRS)):
            page = "baseline" if i % every else variant
            (path / f"{i:03}.png").hardlink_to(window(session, page, i % DISTINCT_PAIRS, level))
    return path


class Script:
    """Runs bench/node.js on the baselines and a folder of tests."""

    def __init__(self, session: Session, variant: str, every: int, at_once: bool = False) -> None:
        if not (ROOT / "node" / "dist").exists():
            raise FileNotFoundError("the npm package is not built; run node/pack")
        session.note_version("Node.js", ["node", "--version"])
        for project, name in ("node", "jest-image-snapshot"), ("bench", "odiff-bin"):
            manifest = ROOT / project / "node_modules" / name / "package.json"
            if manifest.exists():
                session.versions[name] = json.loads(manifest.read_text())["version"]
        # Compressed otherwise than the baselines, since pixcl would decode equal files only once.
        self.folders = folder(session, "baseline"), folder(session, variant, every, level=5)
        self.env = {**os.environ, "PIXCL_PROGRAM": str(session.pixcl), "AT_ONCE": "1" * at_once}

    def run(self, tool: str, pairs: int) -> tuple[float, Pixels]:
        command = [
            "node",
            str(ROOT / "bench" / "node.js"),
            tool,
            *map(str, self.folders),
            str(pairs),
        ]
        printed = json.loads(execute(command, self.env).stdout)
        return printed["seconds"], np.array(printed["counts"])

    def runner(self, tool: str, tolerance: float | None = 0) -> Runner:
        """A run may take minutes, so the warm-up is short. It outputs the distinct counts."""
        counts: list[Pixels] = []

        def run() -> float:
            seconds, found = self.run(tool, PAIRS if counts else WARM_UP_PAIRS)
            counts.append(found)
            return seconds

        return Runner(run, lambda: counts[-1][:DISTINCT_PAIRS], tolerance)


def matcher(every: int, session: Session) -> Job:
    script = Script(session, "edited", every)
    tools = "jest-image-snapshot", "jest-image-snapshot, in process"
    return Job(script.runner("matcher"), {tool: partial(script.runner, tool) for tool in tools})


def compare(
    session: Session,
    variant: str = "edited",
    every: int = 1,
    at_once: bool = False,
    ours: str = "pixcl",
) -> Job:
    """odiff's counts are its own, so pixcl's are checked against pixelmatch itself."""
    script = Script(session, variant, every, at_once)
    tools = "odiff", "odiff, mask"
    peers: Peers = {tool: partial(script.runner, tool, None) for tool in tools}
    reference = Reference(lambda: script.run("pixelmatch", DISTINCT_PAIRS)[1])
    return Job(script.runner(ours), peers, {"pixelmatch": reference})


FEW, ALL = "one pair in ten edited", "every pair edited"

NODE.add("matcher", f"The matcher, {FEW}", faster(5), partial(matcher, 10))
NODE.add("matcher-all", f"The matcher, {ALL}", faster(5), partial(matcher, 1))
NODE.add("compare", f"`compare()`, {FEW}", faster(2), partial(compare, every=10))
NODE.add("compare-all", f"`compare()`, {ALL}", faster(2), compare)
NODE.add("at-once", "The same, all called at once", faster(2), partial(compare, at_once=True))
NODE.add(
    "overlays", "The same in turn, overlays out", faster(2), partial(compare, ours="pixcl, drawing")
)
NODE.add("moved", "`compare()`, every row moved", None, partial(compare, variant="moved"))
