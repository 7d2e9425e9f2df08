"""With PyTorch, where that is installed, and with CUDA where it has a GPU."""

import os
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pixcl

from .conftest import ROOT

torch = pytest.importorskip("torch")
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
DEVICES = ["cpu", pytest.param("cuda", marks=needs_cuda)]
NORMAL = {"mean": (0.485, 0.456, 0.406), "deviation": (0.229, 0.224, 0.225)}


@pytest.fixture(scope="module", params=["cpu", "auto", "opencl"])
def any_context(request):
    is_opencl = request.param == "opencl"
    return request.getfixturevalue("opencl") if is_opencl else pixcl.Context(request.param)


def occupy_the_stream():
    torch.cuda._sleep(200_000_000)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
@pytest.mark.parametrize("steps", ["", "-gamma 1.3"])
def test_a_batch_is_the_same_everywhere(any_context, jpegs, device, dtype, steps):
    files, options = [*jpegs, b"bad"], NORMAL | {"steps": steps}
    wanted = torch.from_numpy(pixcl.load_batch(files, 31, **options).images).to(dtype)
    batch = pixcl.load_batch(files, 31, dtype=dtype, device=device, context=any_context, **options)
    got = torch.from_dlpack(batch.images)
    assert got.device.type == device
    assert torch.equal(got.cpu(), wanted)
    out = torch.empty_like(got)
    pixcl.load_batch(files, out=out, context=any_context, **options)
    assert torch.equal(out.cpu(), wanted)


@pytest.mark.parametrize("device", DEVICES)
def test_an_image_comes_from_a_tensor_and_goes_to_one(any_context, rgba, device):
    image = pixcl.from_array(torch.tensor(rgba, device=device), context=any_context).blur(sigma=2)
    wanted = pixcl.from_array(rgba).blur(sigma=2).to_array()
    assert_array_equal(image.to_array(), wanted)
    tensor = image.to_tensor(device)
    assert_array_equal(torch.from_dlpack(tensor).cpu(), wanted)
    assert_array_equal(pixcl.from_array(tensor, context=any_context).flip(), wanted[::-1])
    out = torch.empty(rgba.shape, dtype=torch.uint8, device=device)
    assert_array_equal(image.to_array(out=out).cpu(), wanted)


@needs_cuda
def test_the_callers_stream_is_waited_for(any_context, jpegs, rgba):
    def load(files, **options):
        return torch.from_dlpack(pixcl.load_batch(files, context=any_context, **options).images)

    wanted, source = load(jpegs, size=64), torch.tensor(rgba, device="cuda")
    with torch.cuda.stream(torch.cuda.Stream()):
        # Memory that is given back while a queued kernel has yet to read it
        first = load(jpegs, size=64, device="cuda")
        occupy_the_stream()
        copy = first.clone()
        del first
        load(jpegs[::-1], size=64, device="cuda")
        assert torch.equal(copy.cpu(), wanted)

        out = torch.empty_like(copy)
        occupy_the_stream()
        out.zero_()
        assert torch.equal(load(jpegs, out=out).cpu(), wanted)

        late = torch.zeros_like(source)
        occupy_the_stream()
        late += source
        assert_array_equal(pixcl.from_array(late, context=any_context), rgba)


@needs_cuda
def test_the_gpus_memory_is_flat(opencl, jpegs):
    loader = pixcl.Loader(
        jpegs * 400, 224, augment=pixcl.RandomCrop(), device="cuda", context=opencl
    )
    free = []
    for _ in range(12):
        assert sum(len(torch.from_dlpack(batch.images)) for batch in loader) == 9600
        free.append((torch.cuda.mem_get_info()[0], len(os.listdir("/proc/self/fd"))))
    assert free[1][0] - free[-1][0] < 400 << 20
    assert free[-1][1] - free[1][1] < 4


@pytest.mark.parametrize("start", [None, "fork", "spawn"])
@pytest.mark.filterwarnings("ignore")
def test_a_data_loader_gives_the_same_batches(jpegs, start):
    options = {"shuffle": True, "augment": pixcl.RandomCrop(), "context": pixcl.Context("cpu")}
    loader = pixcl.Loader([*jpegs, b"bad"], 8, 5, **options)
    workers = {"num_workers": 2, "multiprocessing_context": start} if start else {}
    got = list(torch.utils.data.DataLoader(loader, batch_size=None, **workers))
    assert_array_equal(
        torch.cat([b.images for b in got]), np.concatenate([b.images for b in loader])
    )
    assert [index for batch in got for index in batch.errors] == [24]


def test_the_training_example_learns(photo, tmp_path):
    for label, steps in ("grey", "-colorspace Gray"), ("red", "-modulate 100,200"):
        (tmp_path / label).mkdir()
        for i in range(16):
            pixcl.open(photo).convert(f"-resize 20% {steps}").save(tmp_path / label / f"{i}.jpg")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    del environment["PIXCL_DEVICE"]
    command = [sys.executable, ROOT / "examples/train.py", tmp_path]
    losses = [
        float(line.split()[-1])
        for line in subprocess.check_output(command, env=environment).splitlines()
    ]
    assert losses[-1] < 0.9 * losses[0]
