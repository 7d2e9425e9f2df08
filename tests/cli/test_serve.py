"""`pixcl serve`: its messages, its answers, and what it makes of bad ones."""

import io
import json
import random
import struct

import numpy as np
import pytest
from PIL import Image


def png(seed, size=(24, 16)):
    pixels = np.random.default_rng(seed).integers(0, 256, (size[1], size[0], 3), np.uint8)
    Image.fromarray(pixels).save(file := io.BytesIO(), "png")
    return file.getvalue()


A, B = png(1), png(2)
REQUEST = {
    "options": {"metric": "pixelmatch", "threshold": "0.3", "ignore": "1,2,3,4"},
    "test": ["-flip"],
    "drawings": [["mask"], ["baseline", "overlay", "+append"]],
}


def message(*parts):
    sized = (struct.pack("<I", len(part)) + part for part in parts)
    return struct.pack("<I", len(parts)) + b"".join(sized)


def request(fields, baseline=A, test=B):
    return message(json.dumps(fields).encode(), baseline, test)


def answers(stream):
    """Each one's JSON, with its other parts as "drawings"."""
    file, found = io.BytesIO(stream), []

    def number():
        return struct.unpack("<I", file.read(4))[0]

    while file.tell() < len(stream):
        text, *drawings = [file.read(number()) for _ in range(number())]
        found.append({**json.loads(text), "drawings": drawings})
    return found


def serve(pixcl, *requests, threads=1):
    done = pixcl("serve", f"--threads={threads}", input=b"".join(requests), text=False)
    found = answers(done.stdout)
    assert len(found) == len(requests)
    return found


def pages(*files):
    first, *others = (Image.open(io.BytesIO(each)) for each in files)
    first.save(file := io.BytesIO(), "tiff", save_all=True, append_images=others)
    return file.getvalue()


@pytest.mark.parametrize(
    "test", [A, B, png(3, (9, 30)), pages(A, B)], ids=["same", "changed", "resized", "longer"]
)
def test_results_and_drawings_are_those_of_diff(pixcl, test):
    (pixcl.folder / "a.png").write_bytes(A)
    (pixcl.folder / "b.png").write_bytes(test)
    flags = [f"--{name}={value}" for name, value in REQUEST["options"].items()]
    done = pixcl("diff", "a.png", "b.png", "--json", "--output=out.png", *flags, status=None)
    want = {**json.loads(done.stdout), "seconds": 0}
    del want["name"]

    fields = {"id": 7, "options": REQUEST["options"], "drawings": [["overlay"]]}
    [answer] = serve(pixcl, request(fields, A, test))
    assert answer["id"] == 7
    assert {**answer["result"], "seconds": 0} == want
    assert answer["drawings"] == [(pixcl.folder / "out.png").read_bytes()] * (test != A)


def test_steps_come_before_the_comparison(pixcl):
    plain, cropped = serve(
        pixcl, request({"test": ["-flip"]}, A, A), request({"baseline": ["-crop", "3x2+0+0"]})
    )
    assert plain["result"]["status"] == "changed"
    assert cropped["result"]["baseline_size"] == {"width": 3, "height": 2}


def test_threads_answer_each_request_once(pixcl):
    requests = [request({"id": i}, A, png(i, (i, 50))) for i in range(1, 200)]
    found = serve(pixcl, *requests, threads=4)
    widths = {answer["id"]: answer["result"]["test_size"]["width"] for answer in found}
    assert widths == {i: i for i in range(1, 200)}


@pytest.mark.parametrize(
    ("bad", "code", "side"),
    [
        (request({}, A[:200]), "format", "baseline"),
        (request({}, A, B[:200]), "format", "test"),
        (request({}, A, b""), "format", "test"),
        (request({"options": {"metric": "nearest"}}), "argument", None),
        (request({"options": {"threshold": 1}}), "argument", None),
        (request({"options": {"pictures": "0"}, "drawings": [["mask"]]}), "argument", None),
        (request({"drawings": [["mask"], ["-flip"] * 65]}), "argument", None),
        (request({"drawings": [["mask"]] * 8}), "argument", None),
        (request({"drawings": [["-"]]}), "format", None),
        (request({"padding": "x" * 2**20}), "limit", None),
        (request([]), "argument", None),
        (message(b"{}"), "argument", None),
    ],
    ids=lambda value: "request" if isinstance(value, bytes) else value,
)
def test_a_bad_request_fails_alone(pixcl, bad, code, side):
    failed, after = serve(pixcl, bad, request({}, A, A))
    assert (failed["error"]["code"], failed["error"].get("side")) == (code, side)
    assert not failed["drawings"]
    assert after["result"]["status"] == "same"


def mutated(draw, data):
    data = bytearray(data)
    for _ in range(draw.randint(1, 3)):
        at = draw.randrange(len(data))
        data[at : at + draw.randrange(3)] = draw.choices(b'\0\xff"[]{},:1-e', k=draw.randrange(3))
    return bytes(data)


def reshaped(draw, value):
    """The same JSON, with some values of other types."""
    if draw.random() < 0.1:
        return draw.choice([None, True, -1e300, "", "mask", [], [[]], {}, {"": [0]}, [value]])
    if isinstance(value, dict):
        return {key: reshaped(draw, item) for key, item in value.items()}
    return [reshaped(draw, item) for item in value] if isinstance(value, list) else value


def test_any_request_gets_one_answer(pixcl):
    draw, requests = random.Random(1), []
    for i in range(500):
        parts = [json.dumps(REQUEST).encode(), A, B]
        parts[i % 3] = mutated(draw, parts[i % 3])
        requests += [message(*parts), request(reshaped(draw, {"id": i, **REQUEST}))]
    found = serve(pixcl, *requests, threads=3)
    assert all(("result" in answer) != ("error" in answer) for answer in found)
    assert 100 < sum("result" in answer for answer in found) < 900


def test_a_broken_stream_ends_it_after_what_was_whole(pixcl):
    draw, good = random.Random(1), request({}, A, A)
    cut = [good[:size] for size in (1, 4, 7, 8, 9, 12, len(good) - 1)]
    numbers = [struct.pack("<II", *pair) + good for pair in [(0, 0), (9, 0), (3, 2**30 + 1)]]
    for broken in [*cut, *numbers, *(draw.randbytes(draw.randint(1, 40)) for _ in range(20))]:
        done = pixcl("serve", "--threads=2", input=good + broken, text=False, status=2)
        assert [answer["result"]["status"] for answer in answers(done.stdout)] == ["same"]
        assert done.stderr.count(b"request") == 1
