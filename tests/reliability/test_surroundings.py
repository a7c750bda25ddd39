"""Odd sets of platforms and broken caches do not cost the answer."""
import json
import os
import shutil
from pathlib import Path

from faults import TWO_DEVICES, FaultTest
from harness import DEVICE, FULL_SIZE, ONLY_POCL, ProcessTest, finish, gpuprimes

JOB = "count 500000"
ANSWER = "41538\n"


class Platforms(FaultTest):
    def setUp(self) -> None:
        super().setUp()
        self.changes.update(ONLY_POCL)

    def device_types(self, fault: str) -> list[list[str]]:
        info = json.loads(self.expect_success(self.under_layer("--info --format json", fault)))
        return [[device["type"].lower() for device in platform["devices"]] for platform in info["platforms"]]

    def expect_only_the_host(self) -> None:
        info = self.execute(gpuprimes("--info"))
        self.assertIn("pocl-opencl-icd", self.expect_success(info) + info.stderr)
        self.expect_refusal(self.execute(gpuprimes(f"{JOB} --device gpu")), 3, "Install")
        self.expect_refusal(self.execute(gpuprimes(f"{JOB} --device cpu")), 3, "Install")
        # The second job is large enough for `auto` to look for a GPU.
        self.expect_answer(self.execute(gpuprimes(JOB)), ANSWER)
        self.expect_answer(self.execute(gpuprimes("count 6e9 --algorithm sieve --threads 1")), "279545368\n")

    def test_no_platform(self) -> None:
        self.changes["OCL_ICD_VENDORS"] = self.folder
        self.expect_only_the_host()

    def test_a_driver_that_cannot_load_is_not_called_missing(self) -> None:
        # The loader treats this as it treats a driver that a limit on open files keeps from loading.
        (self.folder / "broken.icd").write_text(f"{self.folder}/broken.icd")
        result = self.execute(gpuprimes(f"{JOB} --device cpu"), OCL_ICD_VENDORS=self.folder)
        self.expect_refusal(result, 3, "limits on open files")
        self.assertNotIn("is installed", result.stderr)

    def test_only_an_empty_platform(self) -> None:
        self.changes["POCL_DEVICES"] = "none"
        self.expect_only_the_host()

    def test_an_empty_platform_comes_first(self) -> None:
        self.assertEqual(self.device_types("empty-platform"), [[], ["cpu"]])
        self.expect_answer(self.under_layer(f"{JOB} --device cpu", "empty-platform"), ANSWER)

    def test_a_cpu_platform_comes_before_the_gpu(self) -> None:
        self.changes.update(TWO_DEVICES)
        self.assertEqual(self.device_types("gpu-platform"), [["cpu"], ["gpu"]])
        for device, index in (("gpu", 1), ("cpu", 0)):
            self.expect_answer(self.under_layer(f"{JOB} --device {device} --report run.json", "gpu-platform"), ANSWER)
            used = json.loads((self.folder / "run.json").read_text())["devices"]
            self.assertEqual([name.rpartition("#")[2] for name in used], [str(index)])


class Caches(ProcessTest):
    def setUp(self) -> None:
        super().setUp()
        self.cache = self.folder / "cache"
        self.changes["XDG_CACHE_HOME"] = self.cache
        self.command = gpuprimes(f"{JOB} --device {DEVICE}")

    def cached_files(self) -> list[Path]:
        return [file for file in (self.cache / "gpuprimes").rglob("*") if file.is_file()]

    def test_a_damaged_kernel_is_rebuilt(self) -> None:
        self.expect_answer(self.execute(self.command), ANSWER)
        file = max(self.cached_files(), key=lambda file: file.stat().st_size)
        whole = file.read_bytes()
        middle = len(whole) // 2
        for damaged in (b"", whole[:100], whole[:middle], whole[:-100], whole[:middle] + b"\xff" * 64 + whole[middle + 64:]):
            file.write_bytes(damaged)
            self.expect_answer(self.execute(self.command), ANSWER)
            self.assertTrue(file.read_bytes() != damaged, "the damaged file was kept")

    def test_a_read_only_cache(self) -> None:
        self.cache.mkdir(mode=0o555)
        if os.geteuid() == 0:
            # Permissions bind root only once it gives up the power to override them.
            self.need("setpriv")
            self.command = ["setpriv", "--bounding-set", "-dac_override", *self.command]
        self.expect_answer(self.execute(self.command), ANSWER)
        self.assertEqual(list(self.cache.iterdir()), [])

    def test_a_file_in_place_of_the_cache(self) -> None:
        self.cache.write_text("mine")
        self.expect_answer(self.execute(self.command), ANSWER)
        self.assertEqual(self.cache.read_text(), "mine")

    def test_no_home(self) -> None:
        self.expect_answer(self.execute(self.command, HOME=None, XDG_CACHE_HOME=None), ANSWER)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_many_first_runs_at_once(self) -> None:
        # A GPU that is measured while it is busy may get another algorithm.
        self.command += ["--algorithm", "trial"]
        self.expect_answer(self.execute(self.command), ANSWER)
        after_one = sorted(self.cached_files())
        self.assertGreaterEqual(len(after_one), 2)  # Trial division, and the checksum.
        shutil.rmtree(self.cache)
        for process in [self.start(self.command) for _ in range(32 if FULL_SIZE else 6)]:
            self.expect_answer(finish(process), ANSWER)
        self.assertEqual(sorted(self.cached_files()), after_one)
        self.expect_answer(self.execute(self.command), ANSWER)
