"""One question has one checkpoint, whether C++ in either form, Python or the program asks it."""

import signal

from checkpoints import await_position, saved_position
from harness import BUILD, ProcessTest, finish
from harness import gpuprimes as program

import gpuprimes

LAST, TWINS = 3 * 10**10, 74555618
COMMAND = f"count {LAST} --tuplets 2 --device host --threads 1 --checkpoint saved"


class Halfway(Exception):
    pass


def stop_halfway(done, total):
    if done >= total / 2:
        raise Halfway


class OneCheckpoint(ProcessTest):
    def setUp(self):
        super().setUp()
        self.file = self.folder / "saved"

    def in_cpp(self, *arguments):
        return self.output_of([BUILD / "tests" / "python" / "count_twins", *map(str, arguments)])

    def in_python(self, progress):
        engine = gpuprimes.Engine(device="host", threads=1, checkpoint=self.file)
        return engine.count(LAST, tuplets=2, progress=progress)

    def test_every_question_is_answered_as_without_one(self):
        questions = [
            lambda engine: engine.random_prime(bits=200, limit=3, seed=1).tolist(),
            lambda engine: engine.random_prime(100, seed=2),
            lambda engine: engine.next_prime(2**5000) - engine.prev_prime(2**70, tuplets=2)[0],
            lambda engine: engine.next_prime([5, 2**70], tuplets=2).tolist(),
            lambda engine: engine.count([10, 10**7]).tolist(),
            lambda engine: engine.is_prime([7, 2**200]).tolist(),
            lambda engine: engine.factor(2**137 - 1),
            lambda engine: engine.totients(10).tolist(),
        ]
        saving, plain = gpuprimes.Engine(device="host", checkpoint=self.file), gpuprimes.Engine(device="host")
        for question in questions:
            self.assertEqual(question(saving), question(plain))
            self.assertEqual(list(self.folder.glob("saved*")), [])

    def test_a_draw_resumes(self):
        engine = gpuprimes.Engine(device="host", threads=1, checkpoint=self.file)
        with self.assertRaises(Halfway):
            engine.random_prime(bits=512, limit=600, seed=3, progress=stop_halfway)
        self.assertTrue(self.file.exists())
        resumed = engine.random_prime(bits=512, limit=600, seed=3)
        self.assertEqual(resumed.tolist(), gpuprimes.random_prime(bits=512, limit=600, seed=3).tolist())

    def test_the_last_call_for_progress_may_raise_and_nothing_is_lost(self):
        def stop_at_the_end(done, total):
            if done == total:
                raise Halfway

        shares = []

        def note_share(done, total):
            self.assertTrue(self.file.exists())
            shares.append(done / total)

        engine = gpuprimes.Engine(device="host", checkpoint=self.file)
        for question in (engine.count, engine.primes):
            self.assertRaises(Halfway, question, 10**8, tuplets=3, progress=stop_at_the_end)
            self.assertTrue(self.file.exists())
            shares.clear()
            resumed = question(10**8, tuplets=3, progress=note_share)
            self.assertEqual(len(resumed) if question == engine.primes else resumed, 111156)
            self.assertEqual(shares[-1], 1)
            self.assertFalse(self.file.exists())

    def expect_all_to_resume(self):
        saved, position = self.file.read_bytes(), saved_position(self.file)
        self.assertGreater(position, LAST / 4)
        for form in ("words", "integers"):
            self.assertEqual(self.in_cpp(form, LAST, self.file), f"{position} {TWINS}\n")
            self.file.write_bytes(saved)

        shares = []
        self.assertEqual(self.in_python(lambda done, total: shares.append(done / total)), TWINS)
        self.assertGreaterEqual(shares[0], position / (LAST + 1))
        self.file.write_bytes(saved)

        result = self.execute(program(COMMAND))
        self.expect_answer(result, f"{TWINS}\n")
        self.assertRegex(result.stderr, r"Resumed from the checkpoint \([2-9]\d")

    def test_begun_in_words(self):
        self.in_cpp("words", LAST, self.file, "halfway")
        self.expect_all_to_resume()

    def test_begun_in_integers(self):
        self.in_cpp("integers", LAST, self.file, "halfway")
        self.expect_all_to_resume()

    def test_begun_in_python(self):
        self.assertRaises(Halfway, self.in_python, stop_halfway)
        self.expect_all_to_resume()

    def test_begun_by_the_program(self):
        process = self.start(program(f"{COMMAND} --checkpoint-every 0"))
        await_position(process, self.file, LAST // 2)
        process.send_signal(signal.SIGINT)
        finish(process)
        self.expect_all_to_resume()
