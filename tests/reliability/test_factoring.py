"""Factoring from 2**128 on, as a process: giving up, Ctrl-C, checkpoints and MPI. The primes are PARI/GP's."""

import itertools
import json
import re
import shutil
import signal

from brute_force import is_prime
from checkpoints import await_position, saved_position
from faults import TWO_DEVICES
from harness import BUILD, DEVICE, MPI_PROGRAM, ROOT, ProcessTest, finish, gpuprimes, mpirun
from sealing import resealed
from test_other_gpus import PosingTest

HOPELESS = (2**521 - 1) * (2**607 - 1)
HARD = 12 * 65537 * HOPELESS
HARD_REPORT = (
    rf"prime factors so far: 2\^2 3 65537; left to factor \(composite, 1128 bits, likely no .*\): {HOPELESS}\b"
)
SIEVED = (2618439230083674705126165427, 2821300600747795732168156087)
# Most are missed by the host's first curves.
FOR_CURVES = (4398046511119, 4398046511179, 4398046511233, 8796093022237, 8796093022247, 8796093022261)
MERSENNES = (2**521 - 1, 2**607 - 1, 2**127 - 1)
SAVED_JOBS = {"factor-curves": (3, 1238926361552897, 2**521 - 1), "factor-sieve": (3, 3, 65537, *SIEVED)}
SAVED_FOLDER = ROOT / "tests" / "compatibility" / "checkpoints-2"


def number_and_row(primes):
    number = 1
    for prime in primes:
        number *= prime
    return number, f"{number}: {' '.join(map(str, primes))}\n"


class Rows(ProcessTest):
    def test_sizes_mix_in_the_order_of_the_input(self):
        choices = [(), (7,), (2, 2**61 - 1), (2**31 - 1, 2**89 - 1), (2,) * 300, (3, 2**127 - 1, 2**127 - 1)]
        cases = [number_and_row(self.random.choices(choices, [1, 400, 400, 20, 1, 1])[0]) for _ in range(6000)]
        (self.folder / "numbers").write_text("".join(f"{number}\n" for number, _ in cases))
        expected = "".join(row for _, row in cases).replace(": \n", ":\n")
        for options in ("", "--threads 1", f"--device host,{DEVICE} --verify"):
            self.expect_answer(self.execute(gpuprimes(f"factor --input numbers {options}")), expected)

    def test_the_host_sieves_beside_a_device(self):
        def prime(bits):
            return next(filter(is_prime, itertools.count(self.random.getrandbits(bits - 1) + 2 ** (bits - 1))))

        sizes = self.random.choices([(30, 120), (36, 50, 60), (45, 100), (66, 70), (76, 78), (20, 56, 56)], k=90)
        cases = [number_and_row(sorted(map(prime, bits))) for bits in sizes]
        (self.folder / "numbers").write_text("".join(f"{number}\n" for number, _ in cases))
        for options in (f"--device {DEVICE}", f"--device {DEVICE} --threads 5 --verify --max-seconds 100"):
            result = self.execute(gpuprimes(f"factor --input numbers {options} --report run.json"))
            self.expect_answer(result, "".join(row for _, row in cases))
            self.assertNotEqual(json.loads((self.folder / "run.json").read_text())["devices"], ["host"])

    def test_every_format_holds_a_long_row(self):
        number, prime = (2**521 - 1) << 9000, 2**521 - 1
        self.expect_answer(
            self.execute(gpuprimes(f"factor {number} --format csv")), f"n,factors\n{number},{'2 ' * 9000}{prime}\n"
        )
        self.expect_answer(
            self.execute(gpuprimes(f"factor {number} -h --format hex")), f"{number:X}: 2^{9000:X} {prime:X}\n"
        )
        whole = json.loads(self.output_of(gpuprimes(f"factor {number} --format json")))
        self.assertEqual(whole["rows"], [{"n": str(number), "factors": ["2"] * 9000 + [str(prime)]}])
        self.assertEqual(whole["certainty"], "probable")

    def test_several_processes_give_one_answer(self):
        self.need("mpirun")
        self.need(MPI_PROGRAM)
        number, row = number_and_row(SIEVED)
        self.expect_answer(self.execute(mpirun(2, f"factor 6 {number} -q")), f"6: 2 3\n{row}")


class Devices(PosingTest):
    def setUp(self):
        super().setUp()
        self.changes["POSE"] = None
        cases = [number_and_row(sorted((*self.random.sample(FOR_CURVES, 2), big))) for big in MERSENNES * 5]
        (self.folder / "numbers").write_text("".join(f"{number}\n" for number, _ in cases))
        self.one, self.row = number_and_row((FOR_CURVES[0], MERSENNES[0]))
        self.jobs = {self.one: self.row, "--input numbers": "".join(row for _, row in cases)}

    def test_one_number_or_many_get_their_curves_there(self):
        for job, rows in self.jobs.items():
            for options, changes in (("", {}), ("--verify", TWO_DEVICES)):
                self.expect_answer(self.attempt(f"factor {job} --device all {options}", "trace", **changes), rows)
            # By now no launch is a check of the kernels.
            self.assertIn("take_curve_steps", self.log.read_text())
            self.expect_answer(self.attempt(f"factor {job} --device cpu,host --max-memory 40M", "trace"), rows)

    def test_the_others_make_up_for_a_device_that_fails(self):
        for job, rows in self.jobs.items():
            changes = {"FAULT_IN": "take_curve_steps", "XDG_CACHE_HOME": "/dev/null"}
            result = self.attempt(f"factor {job} --device cpu,host", "spoil", **changes)
            self.expect_answer(result, rows)
            self.assertIn("gives wrong answers", result.stderr)

    def test_auto_starts_a_gpu_only_for_a_long_search(self):
        self.changes["POSE"] = "small-gpu"
        self.expect_answer(self.attempt(f"factor {self.one}", "trace"), self.row)
        self.assertEqual((self.used(), self.log.read_text()), (["host"], ""))
        # PoCL would be slow with what a GPU is given, so the GPU fails once it is asked.
        layer = {"OPENCL_LAYERS": BUILD / "libfault_layer.so", "FAULT": "build", "FAULT_IN": "take_curve_steps"}
        for count in (1, 200):
            shutil.rmtree(self.folder / "cache", ignore_errors=True)
            self.claim_speeds(1)
            process = self.start(gpuprimes(f"factor {f'{HARD} ' * count} --threads 1"), **layer)
            self.assertIn("failed, so another GPU or the host does its work", process.stderr.readline())
            process.send_signal(signal.SIGINT)
            self.assertEqual(finish(process).returncode, -signal.SIGINT)

    def test_a_wave_is_given_up_in_time(self):
        for numbers in (f"{HARD}", f"{HARD} 6 {HARD}"):
            result = self.attempt(f"factor {numbers} --max-seconds 0.5 --device cpu", "trace")
            self.assertEqual((result.returncode, result.stdout), (1, "6: 2 3\n" if " " in numbers else ""))
            self.assertRegex(result.stderr, HARD_REPORT)


class GivingUp(ProcessTest):
    def test_what_is_left_is_never_among_the_factors(self):
        for name, rows in (("text", "6: 2 3\n10: 2 5\n"), ("csv", "n,factors\n6,2 3\n10,2 5\n"), ("json", None)):
            result = self.execute(gpuprimes(f"factor 6 {HARD} 10 --max-seconds 0.3 -q --format {name}"))
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, "gave up on .*" + HARD_REPORT)
            if rows is not None:
                self.assertEqual(result.stdout, rows)
                continue
            unfinished = {
                "n": str(HARD),
                "factors": None,
                "primes_so_far": ["2", "2", "3", "65537"],
                "left_to_factor": [str(HOPELESS)],
            }
            self.assertEqual(json.loads(result.stdout)["rows"][1:], [unfinished, {"n": "10", "factors": ["2", "5"]}])

    def test_an_older_file_stays(self):
        (self.folder / "factors").write_text("older\n")
        self.expect_refusal(self.execute(gpuprimes(f"factor {HARD} --max-seconds 0.1 -o factors")), 1, "gave up")
        self.assertEqual((self.folder / "factors").read_text(), "older\n")

    def test_ctrl_c_reports_the_same(self):
        process = self.start(gpuprimes(f"factor 6 2^128 {HARD} 10 --progress -q"))
        self.assertRegex(
            process.stderr.readline(), r"1128 bits left, likely no factor below 2\^\d+, .*found 65537, 3, 2\^2"
        )
        process.send_signal(signal.SIGINT)
        result = finish(process)
        self.assertEqual(
            (result.returncode, result.stdout), (-signal.SIGINT, "6: 2 3\n" + number_and_row((2,) * 128)[1])
        )
        self.assertRegex(result.stderr, "stopped factoring .*" + HARD_REPORT)

    def test_nonsense_is_refused(self):
        for arguments, words in (
            ("6 --max-seconds 0", "above 0"),
            ("6 --max-seconds soon", "--max-seconds"),
            ("6 10 --checkpoint saved", "exactly one number"),
            ("6,10 --checkpoint saved", "exactly one number"),
            ("--checkpoint saved", "exactly one number"),
        ):
            self.expect_refusal(self.execute(gpuprimes(f"factor {arguments}")), 2, words)


class Checkpoints(ProcessTest):
    def setUp(self):
        super().setUp()
        self.file = self.folder / "saved"

    def test_curves_go_on_and_no_other_run_takes_them(self):
        command = gpuprimes(f"factor {HARD} --checkpoint saved --checkpoint-every 0")
        process = self.start(command)
        await_position(process, self.file, 40)
        process.send_signal(signal.SIGINT)
        self.assertRegex(finish(process).stderr, HARD_REPORT + "; repeat the command")
        saved, position = self.file.read_bytes(), saved_position(self.file)
        for other, words in (("6", "another job"), ("2^200", "another job"), ("six", "six")):
            self.expect_refusal(self.execute(gpuprimes(f"factor {other} --checkpoint saved")), 2, words)
            self.assertEqual(self.file.read_bytes(), saved)
        result = self.execute([*command, "--max-seconds", "0.01"])
        self.expect_refusal(result, 1, "(?s)Resumed.*" + HARD_REPORT)
        self.assertGreaterEqual(int(re.search(r"below 2\^(\d+)", result.stderr)[1]), 40)
        self.assertGreaterEqual(saved_position(self.file), position)

    def test_the_host_and_a_device_go_on_from_each_other(self):
        position = 0
        for device in (DEVICE, "host", DEVICE):
            process = self.start(gpuprimes(f"factor {HARD} --checkpoint saved --checkpoint-every 0 --device {device}"))
            await_position(process, self.file, position + 12)
            process.send_signal(signal.SIGINT)
            self.assertRegex(finish(process).stderr, HARD_REPORT + "; repeat the command")
            position = saved_position(self.file)

    def test_many_short_runs_finish_a_sieve(self):
        number, row = number_and_row(SIEVED)
        for _ in range(200):
            result = self.execute(gpuprimes(f"factor {number} --checkpoint saved --max-seconds 0.01 --threads 1"))
            if result.returncode != 1:
                break
        self.expect_answer(result, row)
        self.assertFalse(self.file.exists())

    def test_kept_files_resume(self):
        for name, primes in SAVED_JOBS.items():
            number, row = number_and_row(primes)
            self.file.write_bytes((SAVED_FOLDER / name).read_bytes())
            result = self.execute(gpuprimes(f"factor {number} --checkpoint saved --verify"))
            self.expect_answer(result, row)
            self.assertIn("Resumed", result.stderr)

    def test_no_changed_word_gives_a_wrong_answer(self):
        for name, primes in SAVED_JOBS.items():
            number, row = number_and_row(primes)
            content = (SAVED_FOLDER / name).read_text()
            words = list(
                re.compile(r"(?<= )\d+(?=[ \n])").finditer(content, content.index("\ndone"), content.index("xxh3"))
            )
            refusals = 0
            for word in words[:30] + self.random.choices(words, k=10):
                changed = self.random.choice(["", 0, 1, int(word[0]) ^ 1 << self.random.randrange(64), 2**64 - 1])
                self.file.write_text(
                    resealed(f"{content[: word.start() - 1]}{f' {changed}'.rstrip()}{content[word.end() :]}")
                )
                result = self.execute(gpuprimes(f"factor {number} --checkpoint saved --max-seconds 0.1"))
                self.assertIn((result.returncode, result.stdout), [(0, row), (1, ""), (2, "")], result.stderr)
                refusals += result.returncode == 2
            self.assertGreater(refusals, 10)
