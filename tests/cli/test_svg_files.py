"""SVG files as input."""

import base64
import gzip
import http.server
import threading

import numpy as np
import pytest
from file_makers import (
    read_pam,
)
from late_files import (
    distance,
    read,
    svg,
)
from PIL import Image


@pytest.mark.parametrize(
    "data",
    [
        svg(),
        gzip.compress(svg()),
        b'\xef\xbb\xbf<?xml version="1.0"?>\n<!-- <b> -->\n' + svg(),
        svg('viewBox="0 0 40 20"'),
        svg('width="30pt" height="15pt"'),
    ],
    ids=["plain", "svgz", "prologue", "view box", "points"],
)
@pytest.mark.parametrize("scale", [1, 3])
def test_svg_is_drawn_at_its_density_on_nothing(pixcl, data, scale):
    got = read(pixcl, data, *(["-density", 96 * scale] if scale > 1 else []))
    want = np.zeros((20 * scale, 40 * scale, 4))
    want[:, : 20 * scale] = 255, 0, 0, 255
    assert np.array_equal(got, want)


def test_svg_without_a_size_is_as_large_as_what_it_draws(pixcl):
    body = '<rect x="5" y="2" width="20" height="10" fill="#f80" opacity="0.5"/>'
    got = read(pixcl, svg("", body))
    assert got.shape == (12, 25, 4)
    assert distance(got[5, 10], [255, 136, 0, 128]).max() <= 1


def test_svg_follows_no_link(pixcl, tmp_path):
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    Image.new("RGB", (40, 20), "red").save(tmp_path / "red.png")
    (tmp_path / "red.svg").write_bytes(svg(body='<rect id="r" width="40" height="20"/>'))
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        body = ""
        for place in (
            "",
            f"{tmp_path}/",
            f"file://{tmp_path}/",
            f"http://127.0.0.1:{server.server_port}/",
        ):
            body += f'<image href="{place}red.png" width="40" height="20"/>'
            body += f'<use href="{place}red.svg#r"/>'
            body += f'<xi:include href="{place}red.svg"><xi:fallback/></xi:include>'
        (tmp_path / "in.svg").write_bytes(svg(body=body))
        message = pixcl("convert", "in.svg", "out.pam").stderr
        server.shutdown()
    assert "left out" in message
    assert not asked
    assert not read_pam(tmp_path / "out.pam").any()


@pytest.mark.parametrize(("kind", "is_sure"), [("png", True), ("jpeg", True), ("webp", False)])
def test_svg_warns_of_a_picture_that_needs_a_plug_in(pixcl, tmp_path, kind, is_sure):
    pixcl("convert", "xc:red", f"red.{kind}")
    data = base64.b64encode((tmp_path / f"red.{kind}").read_bytes()).decode()
    body = f'<image href="data:image/{kind};base64,{data}" width="40" height="20"/>'
    (tmp_path / "in.svg").write_bytes(svg(body=body))
    assert ("may be left out" in pixcl("convert", "in.svg", "out.pam").stderr) != is_sure


@pytest.mark.parametrize(
    ("sides", "shape"),
    [
        ('width="100"', (50, 100)),
        ('height="1in"', (96, 192)),
        ('width="50%" height="30"', (30, 60)),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
def test_svg_with_one_side_takes_the_other_from_its_view_box(pixcl, sides, shape, encoding):
    text = f'<svg xmlns="http://www.w3.org/2000/svg" {sides} viewBox="0 0 20 10">'
    text += '<rect width="10" height="10"/></svg>'
    mark = "\ufeff" * encoding.endswith("be")
    alpha = read(pixcl, (mark + text).encode(encoding))[..., 3]
    assert np.array_equal(alpha, np.tile(255 * (np.arange(shape[1]) < shape[0]), (shape[0], 1)))


@pytest.mark.parametrize("pack", [str.encode, lambda text: gzip.compress(text.encode())])
@pytest.mark.parametrize("length", [4060, 4065, 4068, 100_000])
def test_a_long_comment_may_come_before_an_svg(pixcl, tmp_path, pack, length):
    prolog = f"<?xml version='1.0'?><!--{'x' * length}-->"
    drawing = "<svg xmlns='http://www.w3.org/2000/svg' width='3' height='2'/>"
    (tmp_path / "in").write_bytes(pack(prolog + drawing))
    assert pixcl("identify", "-format", "%m %wx%h", "in").stdout == "SVG 3x2"
    (tmp_path / "in").write_bytes(pack(f"{prolog}<html>{drawing}</html>"))
    assert "pixcl reads" in pixcl("convert", "in", "out.png", status=2).stderr
