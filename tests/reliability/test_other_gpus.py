"""With PoCL posing as GPUs that are old, broken, slow or small, `auto` answers and a named device fails loudly."""

import json
import os
import re
import shutil
import time

from faults import TWO_DEVICES, FaultTest
from harness import BUILD, MPI_PROGRAM, ONLY_POCL, ROOT, TIMEOUT_SECONDS, gpuprimes, mpirun
from sealing import resealed

# Long enough on one thread for auto to look for a GPU.
JOB = "count 2e10 --algorithm sieve --threads 1"
ANSWER = "882206716\n"


class PosingTest(FaultTest):
    def setUp(self):
        super().setUp()
        self.changes.update(ONLY_POCL, XDG_CACHE_HOME=self.folder / "cache", POSE="small-gpu")
        self.log = self.folder / "log"

    def attempt(self, arguments, fault, **changes):
        self.log.write_text("")
        return self.under_layer(f"{arguments} --report run.json", fault, FAULT_LOG=self.log, **changes)

    def used(self):
        return json.loads((self.folder / "run.json").read_text())["devices"]

    def notes(self, subject):
        files = (self.folder / "cache").glob("gpuprimes/notes/*/*")
        return [file for file in files if re.match(subject, file.read_text().splitlines()[1])]

    def speeds(self):
        (note,) = self.notes("speeds")
        return [float(word) for word in note.read_text().splitlines()[2].split()]

    def claim_speeds(self, speed):
        """As if its first use had measured so many times an H100's."""
        self.expect_success(self.attempt("count 100 --device all", "trace"))
        for note in self.notes("speeds"):
            note.write_text(resealed(f"gpuprimes note 1\nspeeds\n{speed} {speed} {speed}\nxxh3 "))


class Automatic(PosingTest):
    def test_a_device_without_opencl_c_12_is_skipped(self):
        self.changes["POSE"] = "old-gpu"
        result = self.attempt(f"{JOB} -q", "trace")
        self.expect_answer(result, ANSWER)
        self.assertEqual((result.stderr, self.used()), ("", ["host"]))
        for device in ("gpu", "0"):
            self.expect_refusal(self.attempt(f"{JOB} --device {device}", "trace"), 3, "OpenCL C 1.1.*1.2 is needed")

    def test_a_failed_build_is_warned_of_once_and_remembered(self):
        first = self.attempt(JOB, "build")
        self.expect_answer(first, ANSWER)
        self.assertEqual((first.stderr.count("warning"), self.used()), (1, ["host"]), first.stderr)
        self.assertIn("clBuildProgram", first.stderr)

        second = self.attempt(f"{JOB} -q", "build")
        self.expect_answer(second, ANSWER)
        self.assertEqual((second.stderr, self.log.read_text()), ("", ""))
        self.assertIn("auto leaves it out", self.expect_success(self.under_layer("--info", "build")))
        self.expect_refusal(self.attempt(f"{JOB} --device gpu", "build"), 4, "clBuildProgram")

        self.expect_tried_by_a_long_job()

        (note,) = self.notes("failure")
        os.utime(note, (0, time.time() - 8 * 86400))
        self.assertIn("clBuildProgram", self.attempt(JOB, "build").stderr)
        note.write_text(note.read_text()[:-5])
        self.assertIn("clBuildProgram", self.attempt(JOB, "build").stderr)

    def expect_tried_by_a_long_job(self):
        layer = {"OPENCL_LAYERS": BUILD / "libfault_layer.so", "FAULT": "build", "FAULT_LOG": self.log}
        process = self.start(gpuprimes("count 1e22 -q"), **layer)
        self.assertIn("clBuildProgram", process.stderr.readline())
        process.kill()

    def test_every_kind_of_question_falls_back(self):
        (self.folder / "numbers").write_text("18446743979220271189\n" * 40_000)
        jobs = ["count 3e15 --verify", "list 1e12 --tuplets 6 --checkpoint saved -o listed", "factor --input numbers"]
        for index, job in enumerate(jobs):
            with self.subTest(job=job):
                self.changes["XDG_CACHE_HOME"] = self.folder / f"cache{index}"
                result = self.attempt(f"{job} --threads 1", "build")
                self.assertEqual((result.stderr.count("warning"), self.used()), (1, ["host"]), result.stderr)
                self.expect_answer(result, self.output_of(gpuprimes(f"{job.replace(' --verify', '')} --device host")))

    def test_low_gaps_are_sieved_rather_than_jumped(self):
        self.expect_success(self.attempt("gaps 1e12 --dist 2e9 --min 450 --device gpu", "trace"))
        self.assertIn("count_wanted_gaps", self.log.read_text())
        self.assertNotIn("order_planes", self.log.read_text())

    def test_the_next_gpu_takes_over(self):
        self.changes.update(TWO_DEVICES, FAULT_ON="0")
        result = self.attempt("count 1e7 --algorithm sieve --groups 8", "build")
        self.expect_answer(result, "664579\n")
        self.assertEqual(result.stderr.count("warning"), 1, result.stderr)
        self.assertEqual([name.rpartition("#")[2] for name in self.used()], ["1"])

    def test_ranks_fall_back_too_and_share_work_that_suits_the_host(self):
        if not MPI_PROGRAM.exists():
            self.skipTest("there is no MPI")
        layer = {"OPENCL_LAYERS": BUILD / "libfault_layer.so", "FAULT": "build", "FAULT_LOG": self.log}
        one_class = "count 1e18 --dist 4e11 --mod 100003 --residue 1 --algorithm test --threads 1"
        for job, warnings in ((one_class, 0), (JOB, 2), ("count 2e12 --tuplets 6 --threads 1", 2)):
            with self.subTest(job=job):
                shutil.rmtree(self.folder / "cache", ignore_errors=True)
                result = self.execute(mpirun(2, f"{job} --report run.json"), **layer)
                self.expect_answer(result, self.output_of(gpuprimes(f"{job} --device host")))
                self.assertEqual(self.used(), ["host", "host (rank 1)"])
                # One rank may read the other's note before it tries for itself.
                self.assertIn(result.stderr.count("warning"), {warnings, min(warnings, 1)}, result.stderr)

    def test_a_gpu_that_dies_is_not_held_against_it(self):
        self.claim_speeds(1)
        result = self.attempt(JOB, "lose", FAULT_AT="3", FAULT_TIMES="1000000")
        self.expect_answer(result, ANSWER)
        self.assertIn("CL_OUT_OF_RESOURCES", result.stderr)
        self.assertEqual(self.notes("failure"), [])

    def test_a_gpu_that_measures_slow_gets_no_work(self):
        result = self.attempt(f"{JOB} -q", "crawl")
        self.expect_answer(result, ANSWER)
        self.assertEqual(self.used(), ["host"])
        self.assertLess(self.speeds()[0], 1e-3)
        self.expect_answer(self.attempt("count 1e7 --algorithm sieve --device gpu", "trace"), "664579\n")
        self.assertIn("sieve_segments", self.log.read_text())

    def test_a_long_run_says_that_it_leaves_a_gpu_out(self):
        layer = {"OPENCL_LAYERS": BUILD / "libfault_layer.so", "FAULT": "crawl", "FAULT_LOG": self.log}
        process = self.start(gpuprimes("count 1e20 --threads 1 -q"), **layer)
        self.assertRegex(process.stderr.readline(), "is left out, since the host is at least as fast.*--device")

    def test_a_bad_moment_at_first_use_is_mended_by_a_long_job(self):
        self.claim_speeds(1e-9)
        layer = {"OPENCL_LAYERS": BUILD / "libfault_layer.so", "FAULT": "trace", "FAULT_LOG": self.log}
        process = self.start(gpuprimes("count 1e20 --threads 1 -q"), **layer)
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while self.speeds()[0] == 1e-9:
            self.assertTrue(process.poll() is None and time.monotonic() < deadline)
            time.sleep(0.05)

    def test_a_gpu_that_falls_behind_loses_its_work_only_for_now(self):
        self.claim_speeds(1)
        for job, answer in ((JOB, ANSWER), ("count 3e15 --threads 1", "86688602810119\n")):
            result = self.attempt(job, "crawl")
            self.expect_answer(result, answer)
            self.assertEqual(result.stderr.count("slower than the host just now"), 1, result.stderr)
            self.assertIn("host", self.used())
            self.assertEqual(self.speeds(), [1, 1, 1])

    def test_a_sparse_class_takes_the_wheel_search_on_a_named_device(self):
        job = "2 80503219224198 --mod 14321867857 --residue 2"
        for question in ("count", "sum", "list", "count --every 1e13", "list --algorithm test"):
            for device in ("gpu", "gpu,host"):
                with self.subTest(question=question, device=device):
                    result = self.attempt(f"{question} {job} --device {device}", "trace")
                    self.expect_answer(result, self.output_of(gpuprimes(f"{question} {job} --device host")))
                    self.assertEqual(json.loads((self.folder / "run.json").read_text())["algorithm"], "wheel")
        self.expect_answer(self.attempt("count 1e13 --mod 1000000007 --residue 1 --device gpu", "trace"), "321\n")


class SmallGpus(PosingTest):
    def test_groups_keep_within_each_kernels_limit(self):
        for job in ("list 3e6 --algorithm sieve", "count 1e9 --algorithm gourdon", "list 1e5", "is-prime 97"):
            with self.subTest(job=job):
                result = self.attempt(f"{job} --device gpu -q", "small-groups")
                self.expect_answer(result, self.output_of(gpuprimes(f"{job} --device host")))
                self.assertEqual(result.stderr, "")
        result = self.attempt("count 1e7 --algorithm sieve --device gpu --local-size 64", "small-groups")
        self.expect_refusal(result, 2, "--local-size, at most 16")

    def test_a_shape_that_fails_is_tried_once(self):
        job = "count 1e7 --algorithm sieve --device gpu -q"
        # With groups of 256, two must fit in 64 KiB, so there are fewer than 256 rows of 128 bytes.
        self.changes["FAULT_IN"] = "-DGROUP_SIZE=256u -DSEGMENT_ROWS=224u"
        first = self.attempt(job, "build")
        self.expect_answer(first, "664579\n")
        self.assertEqual((first.stderr.count("more cautious"), self.log.read_text().count("\n")), (1, 1))
        second = self.attempt(job, "build")
        self.expect_answer(second, "664579\n")
        self.assertEqual((second.stderr, self.log.read_text()), ("", ""))

    def test_the_window_is_measured_once(self):
        job = "count 1e14 --dist 1e6 --algorithm sieve --device gpu"
        launches = []
        for _ in range(2):
            self.expect_answer(self.attempt(job, "trace"), "30892\n")
            launches.append(self.log.read_text().count("cross_off_large"))
        (note,) = self.notes("(?!speeds)")
        self.assertIn(int(note.read_text().splitlines()[2]), [2**power for power in range(21, 27)])
        self.assertGreater(launches[0], launches[1] + 2)


class FirstUse(PosingTest):
    JOBS = {
        "batch/factor.cl": "factor 6",
        "batch/primality.cl": "is-prime 97",
        "big_factors/curves.cl": "factor 4398046511119*(2^521-1)",
        "big_tests/base_two.cl": "is-prime 2^130+169",
        "big_tests/lucas.cl": "is-prime 2^130+169",
        "big_tests/lists.cl": "count 2^130 --dist 1e4",
        "common/speed_check.cl": "count 100",
        "scan/gaps.cl": "gaps 100 200 --algorithm sieve",
        "scan/listing.cl": "list 100 200 --algorithm sieve",
        "scan/tally.cl": "count 100 200 --algorithm sieve",
        "gap_jumps/jumps.cl": "gaps 1e20 --dist 1e6 --min 600 --algorithm test",
        "gap_jumps/ordered.cl": "gaps 1e20 --dist 1e6 --min 600 --algorithm test",
        "gap_jumps/big_jumps.cl": "gaps 2^130 --dist 1e7 --min 2000 --algorithm test",
        "gap_jumps/pseudoprimes.cl": "gaps 1e13 --dist 1e12 --min 600 --algorithm test",
        "wheel/keys.cl": "list 1e7 --tuplets 2 --algorithm wheel",
        "wheel/sort.cl": "list 1e7 --tuplets 2 --algorithm wheel",
        "wheel/members.cl": "count 1e6 --tuplets 2 --algorithm wheel",
        "wheel/pack.cl": "count 2^130 --dist 1e4",
        "wheel/sieve.cl": "count 1e6 --tuplets 2 --algorithm wheel",
        "sieve/count_tiles.cl": "list 100 200 --algorithm sieve",
        "sieve/large_primes.cl": "count 1e15 --dist 100 --algorithm sieve",
        "sieve/refine.cl": "count 100 200 --algorithm test",
        "sieve/sieve.cl": "count 100 200 --algorithm sieve",
        "sieve/sieving_primes.cl": "count 100 200 --algorithm sieve",
        "sieve/trial_division.cl": "count 100",
        "sieve/wide_tests.cl": "count 1e20 --dist 100 --algorithm test",
        "gourdon/leaves_in_doubles.cl": "count 1e6 --algorithm gourdon",
        "gourdon/lookups.cl": "count 1e6 --algorithm gourdon",
        "gourdon/term_d.cl": "count 1e6 --algorithm gourdon",
        "gourdon/weights/lookups.cl": "sum 1e6 --algorithm gourdon",
        "gourdon/weights/term_d.cl": "sum 1e6 --algorithm gourdon",
    }
    # Only a GPU's speed is measured, and only a data-centre card has fast doubles.
    POSES = {"common/speed_check.cl": "gpu", "gourdon/leaves_in_doubles.cl": "h100"}

    def test_each_kernel_is_checked_before_it_is_used(self):
        self.changes["POSE"] = None
        files = {str(file.relative_to(ROOT / "kernels")): file.read_text() for file in ROOT.glob("kernels/**/*.cl")}
        del files["common/transfer_check.cl"]  # It is the self-test's own check.
        kernels = [(file, name) for file in files for name in re.findall(r"__kernel .*?void (\w+)\(", files[file])]
        self.assertGreater(len(kernels), 20)
        for file, kernel in kernels:
            with self.subTest(kernel=kernel):
                changes = {"XDG_CACHE_HOME": self.folder / kernel, "FAULT_IN": kernel}
                changes["POSE"] = self.POSES.get(file)
                device = "gpu" if changes["POSE"] else "cpu"
                result = self.attempt(f"{self.JOBS[file]} --device {device}", "spoil", **changes)
                self.expect_refusal(result, 4, "gives wrong answers")


class Launches(PosingTest):
    def test_a_slow_device_gets_its_work_in_slices(self):
        # One launch of the test takes a core a good tenth of a second for this window.
        self.changes.update(POSE=None, POCL_MAX_PTHREAD_COUNT="1")
        job = "count 1e18 --dist 2e5 --algorithm test --device cpu"
        for _ in range(2):
            self.expect_answer(self.attempt(job, "trace"), self.output_of(gpuprimes("count 1e18 --dist 2e5")))
        self.assertGreater(self.log.read_text().count("refine"), 1)
