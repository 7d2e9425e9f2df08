"""The benchmark: pixcl beside whichever peers are present. See README.md."""

import os

# The arithmetic peak is measured with a chosen number of threads, which NumPy must not multiply.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
