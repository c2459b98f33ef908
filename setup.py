"""Builds libxengine with make, and puts it in the Python package. pyproject.toml has the rest."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

COMPILER = shlex.split(os.environ.get("CC", "cc"))

# Each with its package on Debian and Ubuntu.
PROGRAMS = {COMPILER[0]: "gcc", "make": "make", "objcopy": "binutils"}
HEADERS = {
    "omp.h": "gcc",
    "sqlite3.h": "libsqlite3-dev",
    "cjson/cJSON.h": "libcjson-dev",
    "openssl/sha.h": "libssl-dev",
    "CL/cl.h": "opencl-c-headers",
}


def has_header(name: str) -> bool:
    command = [*COMPILER, *shlex.split(os.environ.get("CPPFLAGS", "")), "-E", "-"]
    return subprocess.run(command, input=f"#include <{name}>".encode(), capture_output=True).returncode == 0


def check_needs() -> None:
    missing = {name: package for name, package in PROGRAMS.items() if not shutil.which(name)}
    if COMPILER[0] not in missing:
        missing |= {name: package for name, package in HEADERS.items() if not has_header(name)}
    if missing:
        packages = " ".join(dict.fromkeys(missing.values()))
        sys.exit(
            f"xengine cannot be built without {', '.join(missing)}. On Debian: apt-get install {packages}"
        )


class BuildLibrary(build_ext):
    def get_ext_filename(self, fullname: str) -> str:
        return os.path.join(*fullname.split(".")) + ".so"

    def build_extension(self, ext: Extension) -> None:
        check_needs()
        build = "build/python/make"
        jobs = f"-j{len(os.sched_getaffinity(0))}"
        if subprocess.run(["make", jobs, f"BUILD={build}", f"{build}/libxengine.so"]).returncode != 0:
            sys.exit("make could not build libxengine; its messages are above")
        target = Path(self.get_ext_fullpath(ext.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["objcopy", "--strip-debug", f"{build}/libxengine.so", target], check=True)


setup(
    version=re.findall(r"^VERSION := (.*)", Path("make/library.mk").read_text(), re.MULTILINE)[0],
    ext_modules=[Extension("xengine.libxengine", sources=[])],
    cmdclass={"build_ext": BuildLibrary},
    options={"build": {"build_base": "build/python"}},
)
