"""Shell scripts in a scratch folder, where `gpuprimes` is the program under test, on the host engine."""

import os
import re
import subprocess
import time
from typing import Callable

from harness import ON_WINDOWS, PROGRAM, TIMEOUT_SECONDS, ProcessTest, Result, finish

ENDLESS = "list 1e15 --tuplets 4 --threads 1"
UNIX_ONLY = r"ln -s|mkfifo|dangling|here/|soft|/dev/| >> | < "


class ShellTest(ProcessTest):
    def launch(self, script: str) -> subprocess.Popen[str]:
        return self.start(
            ["bash", "-c", f"set -o pipefail; {script}"],
            GPUPRIMES_DEVICE="host",
            PATH=f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}",
        )

    def shell(self, script: str) -> Result:
        return finish(self.launch(script))

    def printed(self, script: str) -> str:
        return self.expect_success(self.shell(script))

    def read(self, name: str) -> str:
        return (self.folder / name).read_text()

    def names(self) -> str:
        return " ".join(sorted(file.name for file in self.folder.iterdir()))

    def contents(self) -> dict[str, bytes]:
        return {file.name: file.read_bytes() if file.is_file() else b"" for file in self.folder.iterdir()}

    def expect_untouched(self, script: str, cause: str, code: int = 2) -> None:
        before = self.contents()
        self.expect_refusal(self.shell(script), code, cause)
        self.assertTrue(self.contents() == before, f"{script} changed the folder, to {self.names()}")

    def wait_until(self, process: subprocess.Popen[str], condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not condition():
            self.assertIsNone(process.poll())
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.002)

    def writing(self, command: str, name: str) -> subprocess.Popen[str]:
        """Starts a run, and waits until the file holds something."""
        process = self.launch(f"exec {command}")
        self.wait_until(process, lambda: (self.folder / name).exists() and (self.folder / name).stat().st_size > 0)
        return process

    def need_notes(self) -> None:
        if ON_WINDOWS:
            self.skipTest("Windows has no extended attributes of this kind")
        try:
            os.setxattr(self.folder, "user.probe", b"1")
        except (AttributeError, OSError):
            self.skipTest("the file system has no extended attributes")

    def possible(self, *scripts: str) -> list[str]:
        """Leaves out on Windows Unix's symbolic links, FIFOs and devices, and files that only its shell can name."""
        return [script for script in scripts if not (ON_WINDOWS and re.search(UNIX_ONLY, script))]

    def need_root(self) -> None:
        if os.geteuid() != 0:
            self.skipTest("only root can give a file away")
