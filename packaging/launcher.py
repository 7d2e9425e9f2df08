#!python
"""The manylinux wheel's `pixcl` script, which becomes the program inside the package."""

import os
import signal
import sys
from importlib.machinery import PathFinder

# Python ignores these, and the program would inherit that.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)

# Importing the package would start NumPy.
package = PathFinder.find_spec("pixcl")
if not (package and package.origin):
    sys.exit(f"pixcl: {sys.executable} cannot find the package pixcl")
os.execv(package.origin.replace("__init__.py", "pixcl"), sys.argv)
