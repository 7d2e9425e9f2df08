"""DLPack with NumPy and with pixcl's own tensors. test_torch.py has CUDA."""

import gc
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pixcl


class Bare:
    """Offers nothing but DLPack."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


def test_in_and_out_on_the_host(rgba):
    image = pixcl.from_array(Bare(rgba[::2, 1:]))
    assert_array_equal(np.from_dlpack(image), rgba[::2, 1:])


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
def test_out_is_filled(context, rgba, dtype):
    image = pixcl.from_array(rgba, context=context).negate()
    packed, larger = np.zeros((37, 53, 3), dtype), np.zeros((40, 60, 4), dtype)
    assert image.to_array(out=packed) is packed
    assert_array_equal(packed, image.to_array(dtype, 3))
    image.to_array(out=larger[2:39, 5:58])
    assert_array_equal(larger, np.pad(image.to_array(dtype), ((2, 1), (5, 2), (0, 0))))


def test_a_wrong_out_is_refused(rgba):
    image, before = pixcl.from_array(rgba).blur(sigma=1), rgba.copy()
    for out, message in [
        (rgba, "overlaps"),
        (np.empty((53, 37, 4), np.uint8), "37 wide and 53 high"),
        (np.empty((37, 53, 4)), "type"),
        (np.broadcast_to(rgba[0], rgba.shape), "shared"),
    ]:
        with pytest.raises(pixcl.ArgumentError, match=message):
            image.to_array(out=out)
    assert_array_equal(rgba, before)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
def test_in_and_out_on_a_device(opencl, rgba, dtype):
    tensor = pixcl.from_array(rgba, context=opencl).negate().to_tensor("opencl", dtype, 3)
    assert (tensor.shape, tensor.dtype) == ((37, 53, 3), np.dtype(dtype).name)
    image = pixcl.from_array(tensor, context=opencl)
    with pytest.raises(pixcl.ArgumentError, match="overlaps"):
        image.flip().to_array(out=tensor)
    del tensor
    gc.collect()
    assert_array_equal(image.to_array(), pixcl.from_array(rgba).negate().to_array(dtype, 3))


def test_another_contexts_buffer_is_refused(opencl, rgba):
    tensor = pixcl.from_array(rgba, context=opencl).to_tensor("opencl")
    with pytest.raises(pixcl.ArgumentError, match="another OpenCL context"):
        pixcl.from_array(tensor, context=pixcl.Context("opencl"))


def test_a_consumer_shares_the_memory_and_may_outlive_the_tensor(rgba):
    tensor = pixcl.from_array(rgba).to_tensor("cpu")
    array = np.from_dlpack(tensor)
    assert np.shares_memory(array, np.asarray(tensor))
    pixcl.from_array(rgba).flip().to_array(out=tensor)
    del tensor
    gc.collect()
    assert_array_equal(array, rgba[::-1])


def test_a_consumer_that_refuses_gives_its_own_error(jpegs):
    tensor = pixcl.load_batch(jpegs, 8, dtype="bfloat16").images
    with pytest.raises((BufferError, RuntimeError), match="dtype"):
        np.from_dlpack(tensor)
    with pytest.raises(TypeError, match="from_dlpack"):
        np.asarray(tensor)
    with pytest.raises(TypeError, match="cannot leave"):
        pickle.dumps(tensor)


def test_cuda_memory_that_is_idle_gives_way_in_a_shortage(tmp_path):
    source = Path(__file__).with_name("fake_cuda.c")
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", tmp_path / "libcuda.so.1"], check=True)
    program = """
import numpy, pixcl
for megabytes in 1, 2, 3, 4, 9, 11, 1:
    pixels = numpy.full((1024 * megabytes, 1024, 1), megabytes, "uint8")
    try:
        print((pixcl.from_array(pixcl.from_array(pixels).to_tensor()).to_array() == pixels).all())
    except pixcl.LimitError as error:
        print(str(error).split()[-1])
"""
    environment = {"PYTHONPATH": pixcl.__path__[0] + "/..", "LD_LIBRARY_PATH": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", program], env=os.environ | environment)
    assert printed.split() == [b"True"] * 5 + [b"CUDA_ERROR_OUT_OF_MEMORY", b"True"]
