"""Photo filters, compositing, SVG and CSS filters and image comparison, on the CPU and on OpenCL.

>>> image = pixcl.open("photo.jpg").resize("25%").blur(sigma=2)
>>> array = numpy.asarray(image)
>>> pixcl.from_array(array).css_filter("sepia(1)").save("out.webp")
"""

from pixcl._batch import Batch, load_batch
from pixcl._compare import Comparison, diff
from pixcl._context import Context
from pixcl._errors import ArgumentError, DeviceError, Error, FileError, FormatError, LimitError
from pixcl._folders import Accepted, FolderComparison, Pair, accept, diff_folders
from pixcl._image import Image, from_array, open
from pixcl._library import formats
from pixcl._library import version as _version
from pixcl._loader import Loader, RandomCrop
from pixcl._pages import encode_pages, save_pages
from pixcl._statistics import Statistics
from pixcl._tensor import Tensor

__version__ = _version()
__all__ = [
    "Accepted",
    "ArgumentError",
    "Batch",
    "Comparison",
    "Context",
    "DeviceError",
    "Error",
    "FileError",
    "FolderComparison",
    "FormatError",
    "Image",
    "LimitError",
    "Loader",
    "Pair",
    "RandomCrop",
    "Statistics",
    "Tensor",
    "accept",
    "diff",
    "diff_folders",
    "encode_pages",
    "formats",
    "from_array",
    "load_batch",
    "open",
    "save_pages",
]
