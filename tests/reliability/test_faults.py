"""A misbehaving driver gives the right answer or a clear failure: never a wrong answer, a crash or a hang."""
import re
from collections import Counter

from checkpoints import saved_position
from faults import ALWAYS, TWO_DEVICES, FaultTest
from harness import DEVICE, FULL_SIZE, ROOT, Result, gpuprimes

SMALL_JOBS = ["count 1e7 --algorithm sieve", "list 1e5 --algorithm trial", "list 1e6 4e6 --algorithm sieve"]
if FULL_SIZE:
    SMALL_JOBS += ["gaps 1e7", "sum 1e15 --dist 1e6 --algorithm sieve", "count 1e9 --algorithm gourdon"]


# One for each way in which totals, tables, gaps and verdicts are read from a device.
CHECKED_JOBS = ["sum 1e7 --algorithm sieve", "count 1e7 --tuplets 2 --algorithm sieve", "count 1e5 --algorithm trial",
                "count 3e6 --mod 30 --every 1e6 --algorithm sieve", "count 1e7 --tuplets 3 --algorithm wheel",
                "list 1e7 --tuplets 4 --algorithm wheel", "gaps 3e6 --histogram", "gaps 3e6 --min 100",
                "gaps 1e20 --dist 1e6 --min 400 --algorithm test", "count 1e9 --algorithm gourdon",
                "sum 1e8 --mod 4 --residue 1 --algorithm gourdon", "is-prime 97 91 89"]


class Sweeps(FaultTest):
    def setUp(self) -> None:
        super().setUp()
        # Other suites change the notes about a GPU, and with them the calls that a job makes.
        self.changes["XDG_CACHE_HOME"] = self.folder / "cache"

    def sweep(self, job: str, fault: str) -> Counter[int]:
        """Strikes each possible call in turn. Counts the exit codes."""
        answer = self.output_of(gpuprimes(f"{job} --device host"))
        arguments = f"{job} --device {DEVICE}"
        calls = self.targets(arguments, fault, answer)
        codes: Counter[int] = Counter()
        for index, call in enumerate(calls):
            bit = self.random.getrandbits(32)
            with self.subTest(job=job, index=index, call=call, bit=bit):
                result, lines = self.logged(arguments, fault, index, 1, bit)
                self.assertEqual(lines[index:index + 1], [f"struck {call}"])
                codes[result.returncode] += 1
                self.expect_right_or_failed(result, answer)
        print(f"{fault} in {job}: {len(calls)} calls, exit codes {dict(codes)}")
        return codes

    def expect_right_or_failed(self, result: Result, answer: str) -> None:
        if result.returncode == 0:
            self.expect_answer(result, answer)
            return
        self.assertIn(result.returncode, (3, 4), result.stderr)
        self.assertRegex(result.stderr, "--device|selftest")
        self.assertTrue(answer.startswith(result.stdout), "wrong results came before the failure")

    def test_each_call_fails(self) -> None:
        for job in SMALL_JOBS:
            self.assertGreater(self.sweep(job, "error")[4], 0)

    def test_each_launch_is_dropped(self) -> None:
        for job in SMALL_JOBS:
            self.assertEqual(set(self.sweep(job, "drop")), {4})

    def test_each_allocation_is_retried(self) -> None:
        for job in SMALL_JOBS:
            self.assertEqual(set(self.sweep(job, "allocation")), {0})

    def test_each_read_is_damaged(self) -> None:
        for job in CHECKED_JOBS:
            self.assertEqual(set(self.sweep(job, "flip")), {4})

    def test_verify_catches_damage_to_a_long_list(self) -> None:
        self.assertEqual(set(self.sweep("list 1e6 4e6 --algorithm sieve --verify", "flip")), {4})


class BrokenDevices(FaultTest):
    JOB = f"count 1e7 --algorithm sieve --device {DEVICE}"

    def test_no_memory_at_all(self) -> None:
        self.expect_refusal(self.struck(self.JOB, "allocation", times=ALWAYS), 4, "clCreateBuffer.*ALLOCATION_FAILURE")

    def test_a_wrong_sieve_is_neither_used_nor_cached(self) -> None:
        self.changes["XDG_CACHE_HOME"] = self.folder / "cache"
        for _ in range(2):
            self.expect_refusal(self.struck(self.JOB, "flip", times=ALWAYS), 4, "gives wrong answers")

    def test_selftest_names_what_failed(self) -> None:
        # Only the first read is damaged, and that is the transfer check's.
        result = self.struck(f"selftest --device {DEVICE}", "flip", bit=12345)
        self.assertEqual(result.returncode, 4, result.stderr)
        failures = [line for line in result.stderr.splitlines() if "failed on" in line]
        self.assertTrue(failures and all("transfer" in line for line in failures), result.stdout)

    def test_the_other_device_takes_over(self) -> None:
        self.changes.update(TWO_DEVICES)
        job = "count 1e9 --algorithm sieve --device 0,1"
        self.targets(job, "lose", "50847534\n")
        result = self.struck(job, "lose", times=ALWAYS)
        self.expect_answer(result, "50847534\n")
        self.assertRegex(result.stderr, "clEnqueueNDRangeKernel.*goes to the others")

    def test_verification_goes_on_without_a_lost_device(self) -> None:
        self.changes.update(TWO_DEVICES)
        for devices in ("0,1", "0,host", "0,host --threads 1"):
            job = f"count 1e9 --algorithm sieve --device {devices} --verify"
            self.targets(job, "lose", "50847534\n")
            for at in (0, 3):
                with self.subTest(devices=devices, at=at):
                    result = self.struck(job, "lose", at, times=ALWAYS)
                    self.expect_answer(result, "50847534\n")
                    self.assertEqual(result.stderr.count("goes to the others"), 1, result.stderr)

    def test_a_device_that_was_overtaken_works_again(self) -> None:
        # The host takes over the chunk while the device makes its tables, and the device gets another later.
        job = "list 1e11 --algorithm sieve --format u64 -o /dev/null"
        self.targets(f"{job} --dist 1e6 --device {DEVICE}", "stall", "")
        result = self.struck(f"{job} --dist 9e9 --device {DEVICE},host --threads 1", "stall", at=4)
        self.expect_success(result)
        self.assertIn("Found 354709835 primes", result.stderr)

    def test_selftest_launches_every_kernel(self) -> None:
        log = self.folder / "launches"
        self.expect_success(self.under_layer(f"selftest --device {DEVICE}", "trace", FAULT_LOG=log))
        # Only a card with fast doubles has the kernel in that file.
        files = set((ROOT / "kernels").rglob("*.cl")) - {ROOT / "kernels/gourdon/leaves_in_doubles.cl"}
        source = "".join(file.read_text() for file in files)
        kernels = set(re.findall(r"__kernel .*?void (\w+)\(", source))
        self.assertIn("sieve_segments", kernels)
        self.assertEqual(kernels - set(log.read_text().split()), set())

    def test_the_last_device_leaves_a_checkpoint(self) -> None:
        job = "count 1e10 --algorithm sieve --checkpoint saved --checkpoint-every 1000"
        self.output_of(gpuprimes("count 1e10 --algorithm sieve --device cpu"))  # A first use reads samples.
        result = self.struck(f"{job} --device cpu", "die", times=ALWAYS)
        self.expect_refusal(result, 4, r"clEnqueueNDRangeKernel failed on \S.* with CL_OUT_OF_RESOURCES")
        self.assertGreater(saved_position(self.folder / "saved"), 0)
        self.expect_answer(self.execute(gpuprimes(f"{job} --device host")), "455052511\n")
