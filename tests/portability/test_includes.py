"""Includes point down the layers, and system and driver headers stay in their few files."""
import re
import unittest
from pathlib import Path
from typing import Iterator

from harness import ROOT

# From the bottom. A folder may use the public headers and the folders of its own and lower rows.
ROWS = [["os"], ["math", "storage"], ["schedule"], ["opencl"], ["sieve", "host", "format"], ["query", "gourdon"],
        ["tuning", "cluster"], ["api"]]
HEIGHT = {folder: height for height, row in enumerate(ROWS) for folder in row}
STANDARD = r"[a-z_]+|stddef\.h|stdint\.h"
PORTABLE = STANDARD + r"|fmt/.*|nlohmann/.*|CLI/.*|xxhash\.h"


def includes(folder: str, opening: str) -> Iterator[tuple[Path, str]]:
    """Each file's path within the folder, with each name that it includes after the opening " or <."""
    files = [file for file in (ROOT / folder).rglob("*") if file.suffix in (".cpp", ".hpp", ".h")]
    assert files, f"{folder} holds no code"
    for file in files:
        for name in re.findall(rf'^\s*#\s*include {opening}([^">]+)', file.read_text(), re.MULTILINE):
            yield file.relative_to(ROOT / folder), name


def may_use(user: str, used: str) -> bool:
    if used in (user, "gpuprimes"):
        return True
    return user != "cli" and used in HEIGHT and HEIGHT[used] <= HEIGHT[user]


class Includes(unittest.TestCase):
    def test_they_point_down(self) -> None:
        uses = {(file.parts[0], name.partition("/")[0]): f"{file} includes {name}" for file, name in includes("src", '"')}
        self.assertEqual([example for pair, example in uses.items() if not may_use(*pair)], [])
        # Within a row, only one of two folders may use the other.
        self.assertEqual([example for (user, used), example in uses.items() if user != used and (used, user) in uses], [])

    def test_public_headers_need_only_the_standard_library(self) -> None:
        self.assertEqual([entry for entry in includes("include", "<") if not re.fullmatch(STANDARD, entry[1])], [])
        self.assertEqual([entry for entry in includes("include", '"') if not entry[1].startswith("gpuprimes/")], [])

    def test_other_headers_are_confined(self) -> None:
        for file, name in includes("src", "<"):
            if name.startswith("CL/"):
                allowed = file.parts[0] == "opencl"
            elif name == "mpi.h":
                allowed = file.parts[:2] == ("cli", "mpi")
            elif name.endswith("intrin.h"):
                allowed = file.parts[0] == "math"
            else:
                allowed = bool(re.fullmatch(PORTABLE, name)) or file.stem.endswith(("_posix", "_windows"))
            self.assertTrue(allowed, f"{file} includes {name}")

    def test_each_posix_file_has_a_windows_twin(self) -> None:
        posix = {str(file).replace("_posix", "_windows") for file in (ROOT / "src").rglob("*_posix.cpp")}
        self.assertTrue(posix)
        self.assertEqual(posix, {str(file) for file in (ROOT / "src").rglob("*_windows.cpp")})
