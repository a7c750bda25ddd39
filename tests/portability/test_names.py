"""Names that are not ASCII reach the right files, and come back unchanged in messages."""

import json

from harness import DEVICE, ON_WINDOWS, finish
from shell import ENDLESS, ShellTest

NAME = "größe-число-素数-😀"


class Names(ShellTest):
    def test_output_input_and_report(self) -> None:
        self.printed(f"mkdir {NAME}; gpuprimes list 5 -o {NAME}/{NAME} --report {NAME}.json")
        self.assertEqual(self.read(f"{NAME}/{NAME}"), "2\n3\n5\n")
        self.assertEqual(json.loads(self.read(f"{NAME}.json"))["found"], "3")
        self.assertEqual(self.printed(f"gpuprimes factor --input {NAME}/{NAME}"), "2: 2\n3: 3\n5: 5\n")

    def test_a_checkpoint_resumes(self) -> None:
        job = "list 1e8 --mod 100 --residue 1"
        saving = f"-o {NAME} --checkpoint {NAME}.c --checkpoint-every 0 --threads 1"
        self.expect_refusal(self.shell(f"ulimit -f 1000; gpuprimes {job} {saving}"), 5, f"cannot write {NAME}: ")
        self.assertEqual(self.names(), f"{NAME}.c {NAME}.partial")
        self.printed(f"gpuprimes {job} {saving} && gpuprimes {job} | cmp - {NAME}")
        self.assertEqual(self.names(), NAME)

    def test_messages(self) -> None:
        self.expect_untouched(f"gpuprimes factor --input {NAME}", f"cannot read {NAME}: ", 5)
        self.expect_untouched(f"gpuprimes count 5 -o {NAME} --report {NAME}", f"both use .*{NAME}; ")
        self.printed(f"echo 7 > {NAME}")
        self.expect_untouched(f"gpuprimes factor {NAME}", "--input")
        self.expect_untouched(f"gpuprimes count 5 --checkpoint {NAME}", f"{NAME} is damaged")

    def test_a_live_run_keeps_its_file(self) -> None:
        process = self.writing(f"gpuprimes {ENDLESS} -o {NAME}", f"{NAME}.partial")
        self.expect_refusal(self.shell(f"gpuprimes count 5 -o {NAME}"), 2, f"another run is using {NAME}.partial")
        process.kill()
        finish(process)

    def test_the_cache_is_written_and_read(self) -> None:
        folder = f"{'Z:' if ON_WINDOWS else ''}{self.folder / NAME}"
        device = "cpu" if DEVICE == "host" else DEVICE
        command = f"XDG_CACHE_HOME={folder} gpuprimes is-prime 7 --device {device}"

        def written() -> dict[str, int]:
            return {file.name: file.stat().st_mtime_ns for file in (self.folder / NAME).glob("gpuprimes/kernels/*")}

        self.assertEqual(self.printed(command), "7: prime\n")
        first = written()
        self.assertTrue(first)
        self.printed(command)
        self.assertEqual(written(), first)
