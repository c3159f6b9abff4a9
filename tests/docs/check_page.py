"""Compiles every fenced block of some pages: check_page.py BUILD_FOLDER PAGE...

A page's blocks share one scratch folder, in order. Words after a fence's language say more:

    file=NAME   save the block under that name, for later blocks to use
    in=NAME     it is a fragment, which replaces @BLOCK@ in context/NAME.in
    run         execute it (sh, python); if a block `text output` is next, that is what it must print
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)
SUFFIXES = {"aeth": "aeth", "c": "c", "cuda": "cu", "fortran": "f90", "cmake": "cmake", "python": "py", "sh": "sh"}
# A fragment declares things that only the reader's code would use.
WARNINGS = "-Wall", "-Wextra", "-Werror", "-Wno-unused", "-Wno-unused-parameter"


class BlockError(Exception):
    pass


@dataclass
class Block:
    line: int
    language: str
    words: dict[str, str]
    text: str


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text(encoding="utf-8")
    blocks = []
    for fence in FENCE.finditer(text):
        language, *words = fence[2].split() or [""]
        line = text.count("\n", 0, fence.start()) + 1
        blocks.append(
            Block(line, language, dict(word.partition("=")[::2] for word in words), textwrap.dedent(fence[3]))
        )
    return blocks


class Scratch:
    """A user's folder, beside an installed Aether and with parts of the checkout linked in."""

    def __init__(self, folder: Path, build: Path) -> None:
        self.folder, self.prefix = folder, folder / "prefix"
        self.cache = dict(re.findall(r"^(\w+):\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.MULTILINE))
        self.nvcc = self.cache.get("CUDAToolkit_NVCC_EXECUTABLE", "").removesuffix("-NOTFOUND")
        self.environment = {
            **os.environ,
            "PATH": f"{build}/bin:{folder}/tools:{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(folder / "cache"),
            "CMAKE_PREFIX_PATH": str(self.prefix),
            "PKG_CONFIG_PATH": f"{self.prefix}/{self.cache['CMAKE_INSTALL_LIBDIR']}/pkgconfig",
            "PYTHONPATH": str(ROOT / "runtime/python"),
        }
        self.call("cmake", "--install", build, "--component", "Unspecified", "--prefix", self.prefix)
        (folder / "build").mkdir()
        (folder / "tools").mkdir()
        python = folder / "tools/python3"  # the first on PATH may lack NumPy
        python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
        python.chmod(0o755)
        for name, place in {"build/bin": build / "bin", "examples": ROOT / "examples", "aether": ROOT}.items():
            (folder / name).symlink_to(place)

    def call(self, *command: str | Path) -> str:
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)
        if done.returncode:
            raise BlockError(done.stdout + done.stderr)
        return done.stdout

    def includes_for(self, text: str) -> list[str]:
        for name in re.findall(r'#include "(\w+)\.h"', text):
            for model in [*ROOT.glob(f"examples/*/{name}.aeth"), *HERE.glob(f"context/{name}.aeth")]:
                if not (self.folder / f"headers/{name}.h").exists():
                    self.call("aethc", model, "--emit", "c", "-o", "headers")
        flags = ["-Iheaders", f"-I{self.prefix}/include"]
        return flags + self.call("mpicc", "--showme:compile").split() if re.search(r"mpi\.h", text) else flags

    def configure(self, text: str) -> None:
        start = ""
        if "project(" not in text:
            start = "cmake_minimum_required(VERSION 4.4)\nproject(Page C)\n"
            if not re.search(r"add_subdirectory|FetchContent|find_package\(Aether", text):
                start += "find_package(Aether REQUIRED OPTIONAL_COMPONENTS mpi)\n"
            if "add_executable(app" not in text:
                start += "add_executable(app main.c)\n"
        project = self.folder / "project"
        project.mkdir(exist_ok=True)
        (project / "CMakeLists.txt").write_text(start + text)
        for source in re.findall(r"\b\w+\.(?:c|cu|cpp|f90)\b", start + text):
            (project / source).touch()
        if not (project / "aether").exists():
            (project / "aether").symlink_to(ROOT)
        self.call("cmake", "-GNinja", "-Sproject", "-Bconfigured", f"-DFETCHCONTENT_SOURCE_DIR_AETHER={ROOT}")

    def check(self, block: Block) -> str:
        """Returns what the block printed."""
        if block.language not in SUFFIXES or block.words.keys() - {"file", "in", "run"}:
            raise BlockError(f"a fence takes text or one of {', '.join(SUFFIXES)}, and then file=, in= or run")
        text = block.text
        if "in" in block.words:
            before, after = (HERE / "context" / f"{block.words['in']}.in").read_text().split("@BLOCK@")
            text = before + text + after
        name = block.words.get("file", f"line_{block.line}.{SUFFIXES[block.language]}")
        (self.folder / name).write_text(text, encoding="utf-8")
        if (block.language == "cuda" or "cuda_runtime" in text) and not Path(self.nvcc).is_file():
            return ""

        match block.language, "run" in block.words:
            case "aeth", False:
                self.call("aethc", name, "-o", "headers")
            case "c", False:
                toolkit = ["-isystem", f"{Path(self.nvcc).parents[1]}/include"] if "cuda_runtime" in text else []
                flags = "-std=c23", "-fopenmp", "-fsyntax-only", *WARNINGS, *toolkit, *self.includes_for(text)
                self.call(self.cache["CMAKE_C_COMPILER"], *flags, name)
            case "cuda", False:
                self.call(self.nvcc, "-std=c++17", "-arch=sm_75", "-ptx", *self.includes_for(text), name)
            case "fortran", False:
                self.call("gfortran", "-fsyntax-only", "-Wall", "-Werror", "-Wno-unused", name)
            case "cmake", False:
                self.configure(text)
            case "python", runs:
                return self.call(sys.executable, "-B", *([] if runs else ["-m", "py_compile"]), name)
            case "sh", runs:
                return self.call("bash", "-eu" if runs else "-n", name)
            case _:
                raise BlockError("only sh and python blocks can run")
        return ""


def failures_in(page: Path, build: Path) -> int:
    failures, printed = 0, ""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Scratch(Path(folder), build)
        for block in blocks_of(page):
            try:
                if block.language != "text":
                    printed = scratch.check(block)
                elif "output" in block.words and block.text != printed:
                    raise BlockError(f"the block before printed:\n{printed}")
            except BlockError as error:
                print(f"{page}:{block.line}: {error}")
                failures += 1
    return failures


if __name__ == "__main__":
    sys.exit(sum(failures_in(Path(page), Path(sys.argv[1]).resolve()) for page in sys.argv[2:]) > 0)
