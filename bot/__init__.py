"""The command line, the daemon and its jobs, posts, channels and the site."""

import os

# The models multiply many small matrices, which threads only slow down. This must come before NumPy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
