"""A misbehaving driver gives the right answer or a clear failure: never a wrong answer, a crash or a hang."""
import re
from collections import Counter

from checkpoints import saved_position
from faults import ALWAYS, TWO_DEVICES, FaultTest
from harness import DEVICE, FULL_SIZE, ROOT, Result, gpuprimes

SMALL_JOBS = ["count 1e7 --algorithm sieve", "list 1e5 --algorithm trial", "list 3e6 --algorithm sieve"]
if FULL_SIZE:
    SMALL_JOBS += ["gaps 1e7", "sum 1e15 --dist 1e6 --algorithm sieve", "count 1e9 --algorithm gourdon"]


class Sweeps(FaultTest):
    def sweep(self, job: str, fault: str, quick_runs: int, bits_per_call: int = 1) -> Counter[int]:
        """Strikes each possible call in turn, or a seeded sample of them. Counts the exit codes."""
        answer = self.output_of(gpuprimes(f"{job} --device host"))
        arguments = f"{job} --device {DEVICE}"
        calls = self.targets(arguments, fault, answer)
        indices = list(range(len(calls)))
        if not FULL_SIZE:
            # Calls of every name come before a second of any name.
            self.random.shuffle(indices)
            names = [calls[index] for index in indices]
            rank = {index: names[:place].count(names[place]) for place, index in enumerate(indices)}
            indices = sorted(indices, key=rank.__getitem__)[:quick_runs]
        codes: Counter[int] = Counter()
        for index in indices * bits_per_call:
            bit = self.random.getrandbits(32)
            with self.subTest(job=job, index=index, call=calls[index], bit=bit):
                result = self.struck_near(arguments, fault, index, bit)
                codes[result.returncode] += 1
                self.expect_right_or_failed(result, answer)
        print(f"{fault} in {job}: {codes.total()} runs, exit codes {dict(codes)}")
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
            self.assertGreater(self.sweep(job, "error", 32 if job == SMALL_JOBS[0] else 10)[4], 0)

    def test_each_launch_is_dropped(self) -> None:
        for job in SMALL_JOBS:
            self.assertEqual(set(self.sweep(job, "drop", 3)), {4})

    def test_each_allocation_is_retried(self) -> None:
        for job in SMALL_JOBS:
            self.assertEqual(set(self.sweep(job, "allocation", 4)), {0})

    def test_verify_catches_flipped_bits(self) -> None:
        codes: Counter[int] = Counter()
        for job in SMALL_JOBS:
            codes += self.sweep(f"{job} --verify", "flip", 4, bits_per_call=4 if FULL_SIZE else 1)
        self.assertGreater(codes[4], 0)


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
        failures = [line for line in (result.stdout + result.stderr).splitlines() if "differs" in line]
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
                    result = self.struck_near(job, "lose", at, times=ALWAYS)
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
        source = "".join(file.read_text() for file in (ROOT / "kernels").rglob("*.cl"))
        kernels = set(re.findall(r"__kernel .*?void (\w+)\(", source))
        self.assertIn("sieve_segments", kernels)
        self.assertEqual(kernels - set(log.read_text().split()), set())

    def test_the_last_device_leaves_a_checkpoint(self) -> None:
        job = "count 1e10 --algorithm sieve --checkpoint saved --checkpoint-every 1000"
        self.targets("count 1e10 --dist 1e9 --algorithm sieve --device cpu", "lose", "43336106\n")
        # How many launches the first chunk takes depends on their times.
        spared = 2
        while saved_position(self.folder / "saved") == 0:
            result = self.struck(f"{job} --device cpu", "lose", at=spared, times=ALWAYS)
            self.expect_refusal(result, 4, r"clEnqueueNDRangeKernel failed on \S.* with CL_OUT_OF_RESOURCES")
            spared += spared // 2
        self.expect_answer(self.execute(gpuprimes(f"{job} --device host")), "455052511\n")
