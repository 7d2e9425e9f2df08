"""A hash of every operation's output in every sample type, so that any changed byte shows.

After a change that is meant, run this file as a program to record the new hashes.
"""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

import pixcl
from pixcl._library import c, make_json

CATALOG = make_json(c.pixcl_list_operations)
PINS = Path(__file__).with_name("pinned.json")
TYPES = ["uint8", "uint16", "float32"]
METRICS = ["exact", "pixelmatch", "oklab", "perceptual", "psnr", "ssim"]
SVG = """<filter><feOffset dx="3"/><feBlend in2="SourceGraphic" mode="screen"/></filter>"""

# For the operations that no step's example reaches without a file.
ARGUMENTS = {
    "place": {"width": 150, "height": 120, "x": -9, "y": 7},
    "timing": {"delay": 1},
    "density": {"x": 300},
    "tile": {"size": "200x150"},
    "svg_filter": {"text": SVG},
    "fe_blend": {"mode": "soft-light"},
    "fe_color_matrix": {"type": "hueRotate", "values": 40},
    "fe_component_transfer": {"red": "table 0 0.8 1", "green": "gamma 1 2.2 0"},
    "fe_composite": {"operator": "xor"},
    "fe_convolve_matrix": {"kernel_matrix": "1,2,0,-1,3,1,0,1,2", "edge_mode": "wrap"},
    "fe_diffuse_lighting": {"azimuth": 225, "elevation": 50},
    "fe_displacement_map": {"scale": 9, "x_channel_selector": "R"},
    "fe_drop_shadow": {"dx": 4},
    "fe_flood": {"flood_color": "teal", "flood_opacity": 0.6, "subregion": "5,7,120,60"},
    "fe_gaussian_blur": {"std_deviation": 3},
    "fe_image": {"preserve_aspect_ratio": "none"},
    "fe_merge": {},
    "fe_morphology": {"radius": 2, "operator": "dilate"},
    "fe_offset": {"dx": 5.5, "dy": -3},
    "fe_specular_lighting": {"light": "point", "light_x": 60, "light_y": 30, "light_z": 40},
    "fe_tile": {"tile": "11,7,40,30"},
    "fe_turbulence": {"base_frequency": 0.05, "num_octaves": 2},
}
PORTABLE = {each["name"] for each in CATALOG["operations"] if not each["uses_fonts"]}
STEPS = [
    s
    for s in CATALOG["steps"]
    if s["example"] and s["operation"] in {None} | PORTABLE - set(ARGUMENTS)
]
CASES = [step["example"] for step in STEPS] + list(ARGUMENTS) + METRICS


def picture(dtype, channels, seed=0):
    """Waves under a hash of the position, from arithmetic that no library's version can change."""
    y, x, k = np.ogrid[:101, :163, :channels]
    grain = ((x + 163 * y + seed) * 2654435761 + k * 40503) % 2**31 * 1146822519 % 2**32 >> 19
    codes = (abs(x * (400 + 90 * k) + y * 700 - 50000) % 57000 + grain).astype(np.uint16)
    return {"uint8": codes >> 8, "uint16": codes, "float32": codes / 60000}[dtype].astype(dtype)


def result(case, pixels):
    image = pixcl.from_array(pixels)
    other = pixcl.from_array(picture(pixels.dtype.name, pixels.shape[2], seed=1))
    if case in METRICS:
        found = pixcl.diff(image, other, metric=case)
        return repr((found.different_pixels, found.max_difference, f"{found.score}"[:12])).encode()
    if case in ARGUMENTS:
        (operation,) = (each for each in CATALOG["operations"] if each["name"] == case)
        kinds = {"image": other, "images": [other]}
        images = {
            p["name"]: kinds[p["type"]] for p in operation["parameters"] if p["type"] in kinds
        }
        image = getattr(image, case)(**ARGUMENTS[case], **images)
    else:
        image = image.convert(f"-seed 1 {case} -delete 1--1")
    arrays = image.to_array(), image.to_array(np.float32)
    return b"".join(repr(array.shape).encode() + array.tobytes() for array in arrays)


def hashes(case):
    def of_type(dtype):
        results = b"".join(result(case, picture(dtype, channels)) for channels in (1, 3, 4))
        return hashlib.sha256(results).hexdigest()[:12]

    return " ".join(map(of_type, TYPES))


@pytest.mark.parametrize("case", CASES)
def test_no_byte_has_changed(case):
    assert hashes(case) == json.loads(PINS.read_text()).get(case)


def test_every_operation_is_pinned():
    pinned = {step["operation"] for step in STEPS} | set(ARGUMENTS)
    assert pinned >= PORTABLE


if __name__ == "__main__":
    PINS.write_text(json.dumps({case: hashes(case) for case in CASES}, indent=0) + "\n")
