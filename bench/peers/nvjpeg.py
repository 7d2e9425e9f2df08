"""nvJPEG on PyTorch's tensors, by wall time. It decodes through its own interface, and through
torchvision, which uses the card's hardware decoder. PyTorch has no Lanczos, so it is bicubic."""

import ctypes
import warnings
from collections.abc import Callable, Sequence
from ctypes import byref, c_size_t, c_void_p
from typing import Any

import numpy as np

from bench import jobs
from bench.inputs import Pixels, decoded
from bench.peers import cuda
from bench.runners import Runner, timed
from bench.session import Session

PLANAR_RGB, SAMPLING_420, GPU_HUFFMAN = 3, 2, 2
FILES_AT_ONCE = 32
# Its samples are not libjpeg's. In a job its filter is softer too, and each side's loss is added.
TOLERANCE, JPEG_TOLERANCE = 2, 5


class Planes(ctypes.Structure):
    _fields_ = (("addresses", c_void_p * 4), ("strides", c_size_t * 4))


def _planes(tensor: Any) -> Planes:
    addresses = (c_void_p * 4)(*(plane.data_ptr() for plane in tensor))
    return Planes(addresses, (c_size_t * 4)(*[tensor.stride(1)] * 3))


def _call(function: str, *args: object) -> None:
    if status := cuda.toolkit_library("nvjpeg")["nvjpeg" + function](*args):
        raise RuntimeError(f"nvjpeg{function} gave {status}")


class Codec:
    """Its pictures are planar tensors of bytes, and all its work is in the default stream."""

    def __init__(self, session: Session, quality: int = 85) -> None:
        self.torch = cuda.start_torch(session)
        self.torch.zeros(1, device="cuda")
        self.handle, self.decoder, self.encoder, self.settings = (c_void_p() for _ in range(4))
        _call("CreateEx", GPU_HUFFMAN, None, None, 0, byref(self.handle))
        _call("JpegStateCreate", self.handle, byref(self.decoder))
        _call("EncoderStateCreate", self.handle, byref(self.encoder), None)
        _call("EncoderParamsCreate", self.handle, byref(self.settings), None)
        _call("EncoderParamsSetQuality", self.settings, quality, None)
        _call("EncoderParamsSetSamplingFactors", self.settings, SAMPLING_420, None)
        self.file = np.zeros(1 << 26, np.uint8)
        parts = ctypes.c_int(), ctypes.c_int()
        for index, part in enumerate(parts):
            _call("GetProperty", index, byref(part))
        session.versions["nvJPEG"] = ".".join(str(part.value) for part in parts)

    def decode(self, files: Sequence[bytes]) -> list[Any]:
        tensors = []
        for file in files:
            given = file, c_size_t(len(file))
            widths, heights, unused = (ctypes.c_int * 4)(), (ctypes.c_int * 4)(), ctypes.c_int()
            _call(
                "GetImageInfo", self.handle, *given, byref(unused), byref(unused), widths, heights
            )
            tensor = self.torch.empty(
                3, heights[0], widths[0], dtype=self.torch.uint8, device="cuda"
            )
            _call(
                "Decode",
                self.handle,
                self.decoder,
                *given,
                PLANAR_RGB,
                byref(_planes(tensor)),
                None,
            )
            tensors.append(tensor)
        return tensors

    def decode_by_torchvision(self, files: Sequence[bytes]) -> list[Any]:
        from torchvision.io import decode_jpeg

        with warnings.catch_warnings(action="ignore"):  # that bytes cannot be written to
            tensors = [self.torch.frombuffer(file, dtype=self.torch.uint8) for file in files]
        return list(decode_jpeg(tensors, device="cuda"))

    def encode(self, tensor: Any) -> Pixels:
        """The file's bytes, until the next call."""
        picture = byref(_planes(tensor)), PLANAR_RGB, tensor.shape[2], tensor.shape[1]
        _call("EncodeImage", self.handle, self.encoder, self.settings, *picture, None)
        target, size = c_void_p(self.file.ctypes.data), c_size_t(self.file.size)
        self.torch.cuda.synchronize()
        _call("EncodeRetrieveBitstream", self.handle, self.encoder, target, byref(size), None)
        self.torch.cuda.synchronize()
        return self.file[: size.value]

    def resize(self, tensor: Any, width: int, height: int) -> Any:
        interpolate = self.torch.nn.functional.interpolate
        return interpolate(tensor[None].float(), (height, width), mode="bicubic", antialias=True)


Decode = Callable[[Codec, Sequence[bytes]], list[Any]]
DECODERS: dict[str, Decode] = {"nvJPEG": Codec.decode, "torchvision": Codec.decode_by_torchvision}


def _as_bytes(tensor: Any) -> Any:
    return tensor[0].round().clamp(0, 255).byte().contiguous()


def decode(session: Session, how: Decode, file: bytes) -> Runner:
    codec = Codec(session)

    def work() -> Any:
        tensor = how(codec, [file])[0]
        codec.torch.cuda.synchronize()
        return tensor

    return Runner(timed(work), lambda: work().permute(1, 2, 0).cpu().numpy(), TOLERANCE)


def encode(session: Session, pixels: Pixels, quality: int) -> Runner:
    """Against pixcl's bytes."""
    codec = Codec(session, quality)
    tensor = codec.torch.tensor(pixels).cuda().permute(2, 0, 1).contiguous()
    return Runner(
        timed(lambda: codec.encode(tensor)),
        lambda: decoded(codec.encode(tensor).tobytes()),
        JPEG_TOLERANCE,
        lambda ours: decoded(ours.tobytes()),
    )


def halve_and_sharpen(session: Session, how: Decode, file: bytes) -> Runner:
    codec = Codec(session)
    functions = codec.torch.nn.functional
    taps = codec.torch.from_numpy(jobs.gaussian(1)).cuda().repeat(3, 1, 1, 1)

    def work() -> Pixels:
        picture = how(codec, [file])[0]
        half = codec.resize(picture, (picture.shape[2] + 1) // 2, (picture.shape[1] + 1) // 2)
        blurred = functions.pad(half, [taps.shape[3] // 2] * 4, mode="replicate")
        for weights in taps, taps.transpose(2, 3):
            blurred = functions.conv2d(blurred, weights, groups=3)
        return codec.encode(_as_bytes(2 * half - blurred))

    return Runner(timed(work), lambda: decoded(work().tobytes()), JPEG_TOLERANCE)


def album(session: Session, how: Decode, files: Sequence[bytes], side: int) -> Runner:
    """Its output is the last picture."""
    codec, last = Codec(session), [b""]

    def work() -> None:
        for first in range(0, len(files), FILES_AT_ONCE):
            for picture in how(codec, files[first : first + FILES_AT_ONCE]):
                small = codec.resize(
                    picture, side, round(side * picture.shape[1] / picture.shape[2])
                )
                last[0] = codec.encode(_as_bytes(small)).tobytes()

    return Runner(timed(work), lambda: decoded(last[0]), JPEG_TOLERANCE)
