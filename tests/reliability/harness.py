"""What the tests that drive whole processes share."""
import os
import random
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Callable, Optional, Union

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("GPUPRIMES_PROGRAM", ROOT / "build" / "gpuprimes")).resolve()
# The other things that the tests need are found where the build leaves them.
BUILD = PROGRAM.parent
MPI_PROGRAM = BUILD / "gpuprimes-mpi"
DEVICE = os.environ.get("GPUPRIMES_DEVICE", "cpu")
FULL_SIZE = os.environ.get("GPUPRIMES_FULL_SIZE") == "1"
SEED = int(os.environ.get("GPUPRIMES_SEED", "1"))
# Only against a hang. The longest run, under Oclgrind, takes 90 seconds on a slow and busy core.
TIMEOUT_SECONDS = 300
# PROGRAM then starts that one under Wine.
ON_WINDOWS = "GPUPRIMES_WINDOWS_PROGRAM" in os.environ
# Wine turns SIGINT into Ctrl-C. Windows has no SIGTERM.
POLITE_SIGNALS = (signal.SIGINT,) if ON_WINDOWS else (signal.SIGINT, signal.SIGTERM)

Word = Union[str, Path]
Changes = dict[str, Optional[Word]]  # To the environment; None removes a variable.
Result = subprocess.CompletedProcess[str]

# The same small machine everywhere: PoCL is its only driver, and has two cores.
ONLY_POCL: Changes = {
    "OCL_ICD_VENDORS": "pocl.icd",
    "OCL_ICD_FILENAMES": None,
    "POCL_MAX_PTHREAD_COUNT": "2",
}


class ProcessTest(unittest.TestCase):
    """Gives each test a scratch folder to run in, and its own seeded random numbers."""

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="gpuprimes-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.random = random.Random(f"{SEED} {self._testMethodName}")
        # PoCL's own cache stays warm when a test moves the program's.
        caches = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
        self.changes: Changes = {"GPUPRIMES_DEVICE": None,
                                 "POCL_CACHE_DIR": os.environ.get("POCL_CACHE_DIR", caches / "pocl" / "kcache")}

    def need(self, tool: Word) -> None:
        if shutil.which(tool):
            return
        if "CI" in os.environ:
            self.fail(f"{tool} is missing")
        self.skipTest(f"{tool} is missing")

    def start(self, command: list[Word], **changes: Optional[Word]) -> subprocess.Popen[str]:
        merged = {**os.environ, **self.changes, **changes}
        environment = {name: str(value) for name, value in merged.items() if value is not None}
        process = subprocess.Popen(command, cwd=self.folder, env=environment, stdin=subprocess.DEVNULL,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, errors="replace")
        self.addCleanup(stop, process)
        return process

    def execute(self, command: list[Word], **changes: Optional[Word]) -> Result:
        return finish(self.start(command, **changes))

    def output_of(self, command: list[Word], **changes: Optional[Word]) -> str:
        return self.expect_success(self.execute(command, **changes))

    def expect_success(self, result: Result) -> str:
        self.assertEqual(result.returncode, 0, f"{result.args}\n{result.stdout[-2000:]}\n{result.stderr}")
        return result.stdout

    def expect_answer(self, result: Result, answer: str) -> None:
        # Not assertEqual, whose comparison of long texts takes minutes.
        self.assertTrue(self.expect_success(result) == answer,
                        f"{result.args} gave {result.stdout[:200]!r}, not {answer[:200]!r}\n{result.stderr}")

    def expect_refusal(self, result: Result, code: int, pattern: str) -> None:
        self.assertEqual((result.returncode, result.stdout[:200]), (code, ""), f"{result.args}\n{result.stderr}")
        self.assertRegex(result.stderr, pattern)


def not_on_windows(reason: str) -> Callable:
    return unittest.skipIf(ON_WINDOWS, reason)


def gpuprimes(arguments: str, program: Path = PROGRAM) -> list[Word]:
    return [program, *arguments.split()]


def mpirun(ranks: int, arguments: str) -> list[Word]:
    # Shared memory and the loopback interface only.
    launcher = ("mpirun --allow-run-as-root --oversubscribe --bind-to none --host localhost --mca pml ob1 "
                "--mca btl self,vader --mca oob_tcp_if_include lo")
    return [*launcher.split(), "-n", str(ranks), *gpuprimes(arguments, MPI_PROGRAM)]


def finish(process: subprocess.Popen[str], seconds: float = TIMEOUT_SECONDS) -> Result:
    output, errors = process.communicate(timeout=seconds)
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


def stop(process: subprocess.Popen[str]) -> None:
    """Asks first, so that a launcher takes its children with it."""
    with process:
        process.terminate()
        try:
            process.wait(timeout=5)
        except subprocess.TimeoutExpired:
            process.kill()
