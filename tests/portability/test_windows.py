"""What is peculiar to Windows. .ci/test-under-wine runs these."""

import os
import struct
import subprocess
import sys
from pathlib import Path

from harness import PROGRAM, TIMEOUT_SECONDS, Result
from shell import ShellTest

WINDOWS_PROGRAM = Path(os.environ["GPUPRIMES_WINDOWS_PROGRAM"])


class Windows(ShellTest):
    def in_cmd(self, line: str) -> Result:
        (self.folder / "job.bat").write_text(f"@{line}\n", newline="\r\n")
        return self.execute(["wine", "cmd", "/c", "job.bat"], WINEPATH=WINDOWS_PROGRAM.parent, GPUPRIMES_DEVICE="host")

    def test_the_manuals_ways_to_write_a_power(self) -> None:
        self.printed("touch 1012 10_6")  # As a pattern, 10**6 would match one.
        for number, count in (('"10^6"', "78498"), ("10**6", "78498"), ("10^6", "27")):
            self.expect_answer(self.in_cmd(f"gpuprimes count {number}"), f"{count}\n")

    def test_bytes_pass_unchanged(self) -> None:
        def output(arguments: str, given: bytes = b"") -> bytes:
            command = [PROGRAM, *arguments.split()]
            return subprocess.run(command, input=given, capture_output=True, check=True, timeout=TIMEOUT_SECONDS).stdout

        # In text mode 0x0a would gain a 0x0d, 0x0d 0x0a would lose it, and 0x1a would end the input.
        self.assertEqual(output("list 5"), b"2\n3\n5\n")
        self.assertEqual(output("list 0 --dist 2 --format csv"), b"prime\n2\n")
        self.assertEqual(output("list 2579 2579 --format u64"), b"\x13\x0a" + bytes(6))
        words = struct.pack("<3Q", 0x1A, 0x0A0D, 7)
        self.assertEqual(output("factor --input-format u64", words), b"26: 2 13\n2573: 31 83\n7: 7\n")

    def test_the_host_needs_no_opencl_dll(self) -> None:
        without = "unset GPUPRIMES_DEVICE; WINEDLLOVERRIDES=opencl=d gpuprimes"
        self.assertEqual(self.printed(f"{without} count 100 --device host"), "25\n")
        # So large that the default device looks for a GPU.
        self.assertEqual(self.printed(f"{without} count 4e14 --threads 1"), "12273824155491\n")
        self.expect_refusal(self.shell(f"{without} count 100 --device gpu"), 3, "No OpenCL platform")

    def test_a_redirected_file_in_two_roles_is_refused(self) -> None:
        self.printed("echo 7 > n")
        for arguments in ("is-prime --report n < n", "factor --input n >> n"):
            self.expect_refusal(self.in_cmd(f"gpuprimes {arguments}"), 2, "two files")
            self.assertEqual(self.read("n"), "7\n")

    def test_a_console_shows_any_name(self) -> None:
        spawn = "import pty, sys; pty.spawn(sys.argv[1:])"
        shown = self.output_of([sys.executable, "-c", spawn, PROGRAM, "factor", "--input", "größe-число"])
        self.assertIn("größe-число", shown)

    def test_nul_is_a_device(self) -> None:
        self.printed("gpuprimes list 100 -o NUL")
        self.assertEqual(self.names(), "")
