"""Compiles every .pyx module.

PATHFIND_CHECKED=1 adds bounds checks, AddressSanitizer and UBSan. Use it on a copy of the source, since a
later plain build would take its C files for current.
"""

import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("PATHFIND_CHECKED") == "1"
JOBS = min(os.cpu_count() or 1, 16)
SHARED_RUNTIME = "pathfind.core._cython"  # one copy of the memoryview code, not one per module

# Fused multiply-adds would make positions differ between platforms.
if sys.platform == "win32":
    compile_args, link_args = ["/O2", "/fp:strict", "/D_USE_MATH_DEFINES"], []
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        compile_args.append("/DPy_GIL_DISABLED=1")  # both kinds of Python share their headers on Windows
elif CHECKED:
    link_args = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
    compile_args = ["-O1", "-g1", "-fno-wrapv", "-ffp-contract=off", *link_args]
else:
    link_args = []
    compile_args = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-Wno-unused-function"]
    # The search loops are specialised by constant arguments, which only works if `inline` is obeyed.
    compile_args.append("-DCYTHON_INLINE=inline __attribute__((always_inline))")


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=["include"],
        depends=sorted(header.as_posix() for header in Path("include").glob("*.h")),
        extra_compile_args=compile_args,
        extra_link_args=link_args,
    )


if __name__ == "__main__":  # Cython's worker processes may import this file
    sources = [Path(*SHARED_RUNTIME.split(".")).with_suffix(".c"), *sorted(Path("pathfind").rglob("*.pyx"))]
    setup(
        ext_modules=cythonize(
            [extension(source) for source in sources],
            shared_utility_qualified_name=SHARED_RUNTIME,
            force=CHECKED,
            nthreads=JOBS,
            compiler_directives={
                "language_level": 3,
                "boundscheck": CHECKED,
                "initializedcheck": CHECKED,
                "wraparound": False,
                "cdivision": True,
                "auto_pickle": False,
                "annotation_typing": False,
                "embedsignature": False,
                "freethreading_compatible": True,
            },
        ),
        options={"build_ext": {"parallel": JOBS}},
    )
