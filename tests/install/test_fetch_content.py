"""Another project builds the library from a git URL."""
import shutil

from consumers import ConsumerTest
from harness import ROOT


class FetchContent(ConsumerTest):
    def test_a_consumer_builds_only_the_library(self) -> None:
        self.need("git")
        # A repository of its own, so that uncommitted changes are tested too.
        origin = self.folder / "origin"
        for name in ("cmake", "docs", "include", "kernels", "src"):
            shutil.copytree(ROOT / name, origin / name)
        for name in ("CMakeLists.txt", "LICENSE"):
            shutil.copy(ROOT / name, origin)
        self.changes.update(GIT_CONFIG_GLOBAL="/dev/null", GIT_DIR=None, GIT_INDEX_FILE=None, GIT_WORK_TREE=None)
        for command in ("init -b main", "add .", "-c user.name=Test -c user.email=test@localhost commit -m Sources"):
            self.output_of(["git", "-C", origin, *command.split()])

        # With no build type nothing is optimised, which compiles fastest.
        self.build_with_cmake(f"-DURL={origin.as_uri()}",
                              f"-DCMAKE_PROJECT_gpuprimes_INCLUDE={origin}/cmake/CompileByFolder.cmake")
        build = self.folder / "build"
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (build / "CMakeCache.txt").read_text())
        self.assertFalse((build / "_deps" / "gpuprimes-build" / "gpuprimes").exists())
