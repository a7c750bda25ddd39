"""Several devices and several MPI ranks give what one gives."""
import json
import os
import re
import signal
import statistics
import time
import unittest
from pathlib import Path

from checkpoints import await_position, saved_position
from faults import TWO_DEVICES, FaultTest
from harness import DEVICE, FULL_SIZE, MPI_PROGRAM, ONLY_POCL, ProcessTest, finish, gpuprimes, mpirun

JOBS = ["count 1e9 --algorithm sieve", "list 1e12 --dist 15e7", "gaps 3e8 --histogram"]
# The other kinds of task that go to other processes.
SMALL_JOBS = ["count 2e8 --tuplets 3", "list 1e8 --pattern 0,4,10 --format u64", "sum 2e8 --every 1e7 --verify",
              "count 2e8 --mod 30", "gaps 2e8 --min 150", "count 1e12 --algorithm gourdon --verify", "nth 1e10",
              "sum 1e11 --algorithm gourdon --verify", "count 1e10 1e11 --algorithm gourdon --mod 12"]
if FULL_SIZE:
    JOBS += ["sum 1e10 --every 1e9", "count 1e10 --tuplets 2", "count 1e9 --mod 30", "gaps 1e10", "list 1e9 --limit 1e6",
             "count 1e14 --algorithm gourdon", "nth 1e11", "count 1e9 --algorithm sieve --verify"]


class Devices(FaultTest):
    def test_two_devices_agree_with_the_host(self) -> None:
        self.changes.update(ONLY_POCL)  # A larger device would take a whole job as one window.
        for job in JOBS:
            with self.subTest(job):
                log = self.folder / "launches"
                log.write_text("")
                self.output_of(gpuprimes(f"{job} --device 0,1"), **TWO_DEVICES)  # A first use launches checks.
                result = self.under_layer(f"{job} --device 0,1 --report run.json", "trace", FAULT_LOG=log, **TWO_DEVICES)
                launches = [line.split() for line in log.read_text().splitlines()]
                self.assertEqual(len({device for device, kernel in launches if kernel == "sieve_segments"}), 2)
                self.expect_answer(result, self.output_of(gpuprimes(f"{job} --device host")))
                self.assertEqual(len(json.loads((self.folder / "run.json").read_text())["devices"]), 2)

    def test_the_widest_launches_run_alone(self) -> None:
        # Otherwise Ubuntu's PoCL 5 aborts.
        log = self.folder / "overlaps"
        for job in JOBS:
            self.expect_success(self.under_layer(f"{job} --device 0,1 -o /dev/null", "overlap", FAULT_LOG=log,
                                                 **TWO_DEVICES, **ONLY_POCL))
        self.assertEqual(set(log.read_text().split()), {"alone"})


class Threads(ProcessTest):
    def test_tables_and_stages_share_the_limit(self) -> None:
        process = self.start(gpuprimes("count 1e15 --device host --threads 6"))
        most = 0
        while process.poll() is None:
            most = max(most, int(re.search(r"Threads:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]))
            time.sleep(0.0005)
        self.expect_answer(finish(process), "29844570422669\n")
        # Besides the workers, one thread asks and one waits for signals. Two more may be just ending.
        self.assertIn(most, range(8, 11))

    def test_one_core_lists_what_several_do(self) -> None:
        self.need("taskset")
        one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
        for job in ("list 3e7", "list 3e7 --format bfile --verify", "gaps 3e7 --min 6"):
            command = gpuprimes(f"{job} --device host")
            self.expect_answer(self.execute([*one_core, *command]), self.output_of(command))


class Ranks(ProcessTest):
    LONG_JOB = "count 1e10 --algorithm sieve --device host --threads 1 --checkpoint saved --checkpoint-every 0.01"

    def setUp(self) -> None:
        super().setUp()
        self.need(MPI_PROGRAM)
        self.need("mpirun")

    def report(self) -> dict:
        return json.loads((self.folder / "run.json").read_text())

    def test_any_number_of_ranks_agrees(self) -> None:
        for job in JOBS:
            answer = self.output_of(gpuprimes(f"{job} --device host"))
            for ranks, device in ((1, "host"), (2, DEVICE), (4, "host")):
                with self.subTest(job=job, ranks=ranks):
                    self.output_of(mpirun(ranks, f"{job} --device {device} -o result --report run.json"))
                    self.assertTrue((self.folder / "result").read_text() == answer)
                    self.assertEqual(len(self.report()["devices"]), ranks)

    def test_every_kind_of_task_is_shared(self) -> None:
        for index, job in enumerate(SMALL_JOBS):
            with self.subTest(job):
                self.output_of(gpuprimes(f"{job} --device host -o expected"))
                self.output_of(mpirun(3, f"{job} --device {(DEVICE, 'host')[index % 2]} -o result --report run.json"))
                self.assertTrue((self.folder / "result").read_bytes() == (self.folder / "expected").read_bytes())
                self.assertEqual(len(self.report()["devices"]), 3)

    def test_a_refusal_ends_every_rank(self) -> None:
        self.expect_refusal(self.execute(mpirun(2, "count 100 10")), 2, "100")

    def test_checkpoints_pass_between_the_programs(self) -> None:
        checkpoint = self.folder / "saved"
        alone = self.start(gpuprimes(self.LONG_JOB))
        await_position(alone, checkpoint, 10**9)
        alone.kill()
        finish(alone)
        first_position = saved_position(checkpoint)

        # Losing a working rank ends the job, and costs only what was not saved.
        launcher = self.start(mpirun(2, self.LONG_JOB))
        await_position(launcher, checkpoint, first_position + 1)
        rank = launcher.pid
        while children := self.execute(["pgrep", "-P", str(rank)]).stdout.split():  # MPICH has a proxy between.
            rank = int(children[-1])
        os.kill(rank, signal.SIGKILL)
        self.assertNotEqual(finish(launcher).returncode, 0)
        self.assertGreater(saved_position(checkpoint), first_position)

        self.expect_answer(self.execute(gpuprimes(self.LONG_JOB.replace("--threads 1", ""))), "455052511\n")

    def test_ending_the_launcher_saves(self) -> None:
        checkpoint = self.folder / "saved"
        launcher = self.start(mpirun(2, "count 1 1e15 --algorithm sieve --device host --threads 1 "
                                             "--checkpoint saved --checkpoint-every 1000"))
        await_position(launcher, checkpoint, 1)
        launcher.terminate()
        self.assertNotRegex(finish(launcher, seconds=20).stdout, r"(?m)^\d")  # MPICH prints a notice there.
        self.assertGreater(saved_position(checkpoint), 1)

    @unittest.skipUnless(FULL_SIZE, "a timing needs two idle cores")
    def test_two_ranks_are_faster(self) -> None:
        def seconds(ranks: int) -> float:
            self.output_of(mpirun(ranks, "count 2e10 --algorithm sieve --device host --threads 1 --report run.json"))
            return self.report()["seconds"]["compute"]

        speed_up = statistics.median(seconds(1) / seconds(2) for _ in range(3))
        print(f"two ranks are {speed_up:.2f} times as fast as one")
        self.assertGreaterEqual(speed_up, 1.7)
