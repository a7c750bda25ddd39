"""Lets the system's OpenCL loader stand in for a wheel's own. It must be imported before _native."""

import contextlib
import ctypes
import os

# Khronos's loader, as in CUDA, takes drivers from this variable, but ocl-icd, which a wheel carries, ignores it.
# Otherwise the wheel's is kept, since a global loader would also displace those of other packages.
if os.environ.get("OCL_ICD_FILENAMES"):
    with contextlib.suppress(OSError):
        ctypes.CDLL("libOpenCL.so.1", os.RTLD_GLOBAL)
