"""Shared pipes, launchers, ignored signals and limits."""

import signal
import socket
import subprocess

from harness import BUILD, DEVICE, PROGRAM, finish, not_on_windows
from shell import ShellTest


class Pipes(ShellTest):
    def test_writers_that_share_one_keep_their_lines_whole(self) -> None:
        self.printed("seq 1 2 1000000 > numbers")
        for job in ("factor", "is-prime", "factor --format csv"):
            with self.subTest(job):
                shared = self.printed(f"split -nr/4 --filter='gpuprimes {job}' numbers | cat").splitlines()
                self.assertTrue(set(shared) == set(self.printed(f"gpuprimes {job} < numbers").splitlines()))

    @not_on_windows("it needs Unix's sockets")
    def test_each_write_is_whole_lines_that_a_pipe_cannot_split(self) -> None:
        self.printed("seq 20000 > numbers")
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)  # It keeps the writes apart.
        with (
            ours,
            subprocess.Popen(
                [PROGRAM, "factor", "--device", "host", "--input", self.folder / "numbers"], stdout=theirs
            ),
        ):
            theirs.close()
            writes = list(iter(lambda: ours.recv(1 << 20), b""))
        self.assertEqual(b"".join(writes).count(b"\n"), 20000)
        self.assertEqual([write[-20:] for write in writes if len(write) > 4096 or not write.endswith(b"\n")], [])

    @not_on_windows("it needs MPI")
    def test_a_launcher_is_no_terminal(self) -> None:
        self.need("mpirun")
        self.need(BUILD / "gpuprimes-mpi")
        # Shared memory and the loopback interface only.
        launcher = (
            "mpirun --allow-run-as-root --oversubscribe --bind-to none --host localhost --mca pml ob1 "
            "--mca btl self,vader --mca oob_tcp_if_include lo -n 2"
        )
        for job in ("gaps 100 --histogram", "list 1e6 --format u64"):
            self.printed(f"gpuprimes {job} > expected; {launcher} gpuprimes-mpi {job} | cmp - expected")


@not_on_windows("these signals and limits are Unix's")
class Surroundings(ShellTest):
    def test_an_ignored_signal_stays_ignored(self) -> None:
        self.printed("mkfifo numbers")
        for device in ("host", DEVICE):  # A driver may install handlers of its own.
            process = self.launch(
                f"trap '' INT TERM HUP QUIT USR1 USR2; exec gpuprimes is-prime --device {device} < numbers"
            )
            with open(self.folder / "numbers", "w", buffering=1) as numbers:
                for name in ("INT", "TERM", "HUP", "QUIT", "USR1", "USR2"):
                    numbers.write("7\n")
                    self.assertEqual(process.stdout.readline(), "7: prime\n")
                    process.send_signal(signal.Signals[f"SIG{name}"])
                numbers.write("8\n")
            self.expect_answer(finish(process), "8: not prime\n")

    def test_too_little_memory_is_a_message(self) -> None:
        if self.shell("ulimit -v 1000000; gpuprimes --version").returncode != 0:
            self.skipTest("a sanitizer needs more address space")
        # The first thread's stack does not fit.
        self.expect_untouched("ulimit -s 2000000 -v 1000000; gpuprimes count 100 -o f", "out of memory.*ulimit", 4)
