"""Several devices and several MPI ranks give what one gives."""
import json
import os
import signal
import statistics
import unittest

from checkpoints import await_position, saved_position
from faults import TWO_DEVICES
from harness import BUILD, DEVICE, FULL_SIZE, ProcessTest, Word, finish, gpuprimes

JOBS = ["count 1e9 --algorithm sieve", "list 1e12 --dist 5e7", "gaps 3e8 --histogram"]
if FULL_SIZE:
    JOBS += ["sum 1e10 --every 1e9", "count 1e10 --tuplets 2", "count 1e9 --mod 30", "gaps 1e10", "list 1e9 --limit 1e6",
             "count 1e14 --algorithm gourdon", "nth 1e11", "count 1e9 --algorithm sieve --verify"]
MPI_PROGRAM = BUILD / "gpuprimes-mpi"


class Devices(ProcessTest):
    def test_two_devices_agree_with_the_host(self) -> None:
        for job in JOBS:
            with self.subTest(job):
                result = self.execute(gpuprimes(f"{job} --device 0,1 --report run.json"), **TWO_DEVICES)
                self.expect_answer(result, self.output_of(gpuprimes(f"{job} --device host")))
                self.assertEqual(len(json.loads((self.folder / "run.json").read_text())["devices"]), 2)


class Ranks(ProcessTest):
    LONG_JOB = "count 1e10 --algorithm sieve --device host --threads 1 --checkpoint saved --checkpoint-every 0.01"

    def setUp(self) -> None:
        super().setUp()
        self.need(MPI_PROGRAM)
        self.need("mpirun")

    def mpirun(self, ranks: int, arguments: str) -> list[Word]:
        # Shared memory and the loopback interface only.
        launcher = ("mpirun --allow-run-as-root --oversubscribe --bind-to none --host localhost --mca pml ob1 "
                    "--mca btl self,vader --mca oob_tcp_if_include lo")
        return [*launcher.split(), "-n", str(ranks), *gpuprimes(arguments, MPI_PROGRAM)]

    def report(self) -> dict:
        return json.loads((self.folder / "run.json").read_text())

    def test_any_number_of_ranks_agrees(self) -> None:
        for job in JOBS:
            answer = self.output_of(gpuprimes(f"{job} --device host"))
            for ranks, device in ((1, "host"), (2, DEVICE), (4, "host")):
                with self.subTest(job=job, ranks=ranks):
                    self.output_of(self.mpirun(ranks, f"{job} --device {device} -o result --report run.json"))
                    self.assertTrue((self.folder / "result").read_text() == answer)
                    self.assertEqual(len(self.report()["devices"]), ranks)

    def test_a_refusal_ends_every_rank(self) -> None:
        self.expect_refusal(self.execute(self.mpirun(2, "count 100 10")), 2, "100")

    def test_checkpoints_pass_between_the_programs(self) -> None:
        checkpoint = self.folder / "saved"
        alone = self.start(gpuprimes(self.LONG_JOB))
        await_position(alone, checkpoint, 10**9)
        alone.kill()
        finish(alone)
        first_position = saved_position(checkpoint)

        # Losing a working rank ends the job, and costs only what was not saved.
        launcher = self.start(self.mpirun(2, self.LONG_JOB))
        await_position(launcher, checkpoint, first_position + 1)
        ranks = [int(word) for word in self.output_of(["pgrep", "-P", str(launcher.pid)]).split()]
        os.kill(ranks[-1], signal.SIGKILL)
        self.assertNotEqual(finish(launcher).returncode, 0)
        self.assertGreater(saved_position(checkpoint), first_position)

        self.expect_answer(self.execute(gpuprimes(self.LONG_JOB.replace("--threads 1", ""))), "455052511\n")

    def test_ending_the_launcher_saves(self) -> None:
        checkpoint = self.folder / "saved"
        launcher = self.start(self.mpirun(2, "count 1 1e15 --algorithm sieve --device host --threads 1 "
                                             "--checkpoint saved --checkpoint-every 1000"))
        await_position(launcher, checkpoint, 1)
        launcher.terminate()
        self.assertEqual(finish(launcher, seconds=20).stdout, "")
        self.assertGreater(saved_position(checkpoint), 1)

    @unittest.skipUnless(FULL_SIZE, "a timing needs two idle cores")
    def test_two_ranks_are_faster(self) -> None:
        def seconds(ranks: int) -> float:
            self.output_of(self.mpirun(ranks, "count 2e10 --algorithm sieve --device host --threads 1 --report run.json"))
            return self.report()["seconds"]["compute"]

        speed_up = statistics.median(seconds(1) / seconds(2) for _ in range(3))
        print(f"two ranks are {speed_up:.2f} times as fast as one")
        self.assertGreaterEqual(speed_up, 1.7)
