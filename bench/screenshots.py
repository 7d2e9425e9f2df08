"""Full-page screenshots that Chromium takes of a generated page, and folders of parts of them."""

import os
import random
from pathlib import Path

from PIL import Image

from bench.runners import execute
from bench.session import Session

SIZE = 3446, 10728  # at two pixels to a CSS pixel
PART = 1280, 720
DISTINCT_PARTS = 100

WORDS = """order invoice customer payment shipping warehouse quarter revenue report region team
growth review account balance transfer supplier forecast budget product launch market the of and
with for each after before new open total monthly average pending"""

STYLE = """
body { margin: 0; background: #f4f6fa; color: #222b3a; font: 15px/1.55 sans-serif }
header { padding: 22px 60px; background: linear-gradient(90deg, #1d3b8b, #3d7be0); color: white }
main { display: grid; grid-template-columns: repeat(4, 1fr); gap: 24px; padding: 24px 60px }
section { height: 330px; padding: 4px 24px; overflow: hidden; border-radius: 12px;
          background: white; box-shadow: 0 2px 8px #0002 }
figure { display: flex; gap: 6px; align-items: end; height: 110px; margin: 0 }
figure div { flex: 1; border-radius: 4px 4px 0 0 }
button { padding: 8px 16px; border: 0; border-radius: 8px; background: #2f5fe0; color: white }
"""


def card(number: int, edited: bool) -> str:
    """An edit changes a figure, a bar and the button's colour."""
    draw = random.Random(number)
    heights = [draw.randint(10, 90) for _ in range(12)]
    heights[7] += 9 * edited
    bars = "".join(
        f'<div style="height: {height}%; background: hsl({number * 37} 60% 55%)"></div>'
        for height in heights
    )
    title, text = (" ".join(draw.choices(WORDS.split(), k=count)).capitalize() for count in (2, 20))
    colour = ' style="background: #1f9d55"' * edited
    return (
        f"<section><h3>{title}: {draw.randint(1000, 9000) + 317 * edited}</h3>"
        f"<figure>{bars}</figure><p>{text}.</p><button{colour}>Open</button></section>"
    )


def page(variant: str) -> str:
    """The "edited" page has one card in six changed. In the "moved" one, every row has shifted."""
    cards = "".join(card(n, variant == "edited" and n % 6 == 1) for n in range(60))
    taller = ' style="padding-top: 25px"' * (variant == "moved")
    return (
        f"<!doctype html><style>{STYLE}</style>"
        f"<header{taller}><h1>Overview</h1></header><main>{cards}</main>"
    )


def screenshot(session: Session, variant: str) -> Path:
    path = session.scratch / f"page-{variant}.png"
    if not path.exists():
        source = path.with_suffix(".html")
        source.write_text(page(variant))
        width, height = session.size(*SIZE)
        flags = [
            *("headless", "disable-gpu", "disable-background-networking", "no-first-run"),
            *("disable-component-update", "hide-scrollbars", "force-device-scale-factor=2"),
            f"user-data-dir={session.scratch / 'chromium'}",
            f"window-size={width // 2},{height // 2}",
            f"screenshot={path}",
            *["no-sandbox"] * (os.geteuid() == 0),
        ]
        execute(["chromium", *(f"--{flag}" for flag in flags), source.resolve().as_uri()])
    return path


def parts(session: Session, variant: str) -> list[Path]:
    """Windows at even steps down a screenshot."""
    paths = [session.scratch / f"part-{variant}-{i}.png" for i in range(DISTINCT_PARTS)]
    if not paths[-1].exists():
        whole = Image.open(screenshot(session, variant))
        width, height = min(PART[0], whole.width), min(PART[1], whole.height)
        for i, path in enumerate(paths):
            x = (whole.width - width) * (i % 3) // 2
            y = (whole.height - height) * i // DISTINCT_PARTS
            whole.crop((x, y, x + width, y + height)).save(path)
    return paths


def folder(session: Session, variant: str, count: int) -> Path:
    path = session.scratch / f"folder-{variant}"
    if not path.exists():
        sources = parts(session, variant)
        path.mkdir()
        for i in range(count):
            (path / f"{i:04}.png").hardlink_to(sources[i % DISTINCT_PARTS])
    return path
