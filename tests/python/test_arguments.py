"""What cannot be answered exactly is refused, and callbacks and checkpoints do as promised."""

import os
from decimal import Decimal
from fractions import Fraction

import brute_force
import numpy as np
from harness import ProcessTest

import gpuprimes

ENGINE = gpuprimes.Engine(device="host")
# To these, a negative number is one that is not prime.
TAKERS_OF_ANY_SIGN = [
    getattr(ENGINE, name)
    for name in "primes count sum table next_prime is_prime gaps gap_histogram iterate totients".split()
] + [
    lambda number: ENGINE.count(number, 100),
    lambda number: ENGINE.nth(1, after=number),
    lambda number: ENGINE.is_prime([3, number]),
    lambda number: ENGINE.next_prime([3, number]),
    lambda number: ENGINE.count([3, number]),
]
TAKERS_FROM_ZERO = [
    ENGINE.nth,
    ENGINE.factor,
    lambda number: ENGINE.count(100, mod=number, residue=0),
    lambda number: ENGINE.count(100, mod=7, residue=number),
    lambda number: ENGINE.count(100, tuplets=number),
    lambda number: ENGINE.count(100, pattern=[0, number]),
    lambda number: ENGINE.count(100, part=(1, number)),
    lambda number: ENGINE.primes(100, limit=number),
    lambda number: ENGINE.gaps(100, at_least=number),
    lambda number: ENGINE.table(100, every=number),
    lambda number: ENGINE.moebius(number, 100),
    lambda number: ENGINE.factor([[3], [number]]),
    lambda number: gpuprimes.Engine(threads=number),
]


class Refusals(ProcessTest):
    def test_no_number_is_wrapped_or_rounded(self):
        for error, cause, numbers in (
            (ValueError, "at least|negative", (-1, np.int8(-1), -(2**64), -1.0)),
            (ValueError, "below 2", (2**131072, 2**131072 + 7, 10**50000)),
            (ValueError, "whole", (2.5, float("nan"), float("inf"))),
            (ValueError, "rounded", (2.0**53, 1e18, np.float32(2**24))),
            (TypeError, "integer", (Fraction(7, 2), Decimal(7), "97", b"97", 3j)),
        ):
            others = [] if "negative" in cause else [*TAKERS_OF_ANY_SIGN, ENGINE.prev_prime]
            for index, take in enumerate(TAKERS_FROM_ZERO + others):
                for place, number in enumerate(numbers):
                    with self.subTest(index=index, cause=cause, place=place), self.assertRaisesRegex(error, cause):
                        take(number)

    def test_a_float_that_cannot_have_been_rounded_is_taken(self):
        self.assertEqual(gpuprimes.count(1e6), 78498)
        self.assertEqual(gpuprimes.factor(2.0**53 - 1), [6361, 69431, 20394401])
        self.assertEqual(gpuprimes.next_prime(np.float32(7)), 11)

    def test_arrays(self):
        late = np.zeros(3 * 2**20, np.int64)
        late[-1] = -59
        arrays = [late, *(np.array([[7, 7], [7, -59]], dtype)[:, 1] for dtype in ("b", "h", "i", "O"))]
        for numbers in (*arrays, np.array([-256], ">i2"), range(-1, 5), range(5, -2, -1), [[5], np.array([-5])]):
            self.assertRaisesRegex(ValueError, "negative|at least 0", ENGINE.factor, numbers)
            self.assertFalse(ENGINE.is_prime(numbers)[np.array(numbers) < 0].any())
        for take in (ENGINE.is_prime, ENGINE.factor):
            self.assertRaisesRegex(ValueError, "each number must be", take, range(2**131072 - 1, 2**131072 + 1))
            for array in (np.array([7.0]), np.array([True]), {7}, iter([7]), None):
                self.assertRaisesRegex(TypeError, "integer", take, array)

    def test_nesting_hides_nothing(self):
        masked = np.ma.array([7, 11], mask=[False, True])
        endless = []
        endless.append(endless)
        for take in (ENGINE.is_prime, ENGINE.factor):
            for cause, numbers in (
                ("rounded", [np.array([16777259], "f4"), [5]]),
                ("rounded", [np.array([5], "b"), np.array([16777259], "f4")]),
                ("masked", masked),
                ("masked", [masked, masked]),
                ("masked", [[1, 2], masked]),
                ("masked", [5, np.ma.masked]),
                ("masked", [5, np.ma.array(7, mask=True)]),
                ("evenly", [[1, 2], [3]]),
                ("evenly", [[1], [2, 3]]),
                ("evenly", [[1], 2]),
                ("evenly", [np.array([1, 2]), np.array([3])]),
                ("holds itself", endless),
            ):
                with self.subTest(take=take.__name__, numbers=numbers):
                    self.assertRaisesRegex(ValueError, cause, take, numbers)
        self.assertRaisesRegex(ValueError, "masked", ENGINE.count, np.ma.array(7, mask=True))

    def test_questions_that_make_no_sense(self):
        for take in (ENGINE.count, ENGINE.sum, ENGINE.primes, ENGINE.iterate, ENGINE.table):
            for error, cause, keywords in (
                (TypeError, "'tuples'.*tuplets", {"tuples": 2}),
                (TypeError, "offsets", {"pattern": 2}),
                (ValueError, "empty", {"pattern": []}),
                (TypeError, "pairs", {"forms": [1, 2]}),
                (ValueError, "first member is p", {"pattern": "2p+1"}),
                (ValueError, "starts at 0", {"pattern": [2, 4]}),
                (ValueError, "not both", {"pattern": [0, 2], "tuplets": 2}),
                (ValueError, "tuplets", {"tuplets": 0}),
                (ValueError, "tuplets", {"tuplets": 2**32 + 2}),
                (ValueError, "together", {"residue": 1}),
                (ValueError, "below the modulus", {"mod": 4, "residue": 2**64 + 1}),
                (ValueError, "below the modulus", {"mod": 1, "residue": 1}),
            ):
                with self.subTest(take=take.__name__, **keywords), self.assertRaisesRegex(error, cause):
                    take(0, 100, **keywords)
        self.assertRaisesRegex(ValueError, "counts every class", ENGINE.count, 100, mod=4)
        self.assertRaisesRegex(ValueError, "not both", ENGINE.table, 100, every=10, powers=10)
        self.assertRaisesRegex(TypeError, "function", ENGINE.count, 100, progress=True)

    def test_primes_that_do_not_exist(self):
        for number in (0, 2):
            self.assertRaisesRegex(ValueError, "no prime below", gpuprimes.prev_prime, number)
        self.assertRaisesRegex(ValueError, "no prime between", gpuprimes.next_prime, 2**131072 - 2)
        self.assertRaisesRegex(ValueError, "fewer than 2", gpuprimes.nth, 2, after=2**131072 - 2)

    def test_a_missing_device_is_never_replaced(self):
        engine = gpuprimes.Engine(device="no such card")
        for take in (engine.count, engine.is_prime, engine.factor, engine.next_prime, engine.prev_prime):
            self.assertRaisesRegex(gpuprimes.DeviceError, "no such card", take, 97)

    def test_a_result_too_large_for_memory(self):
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        for take, argument, keywords in (
            (ENGINE.primes, 5 * memory, {}),
            (ENGINE.primes, 2**100, {}),
            (ENGINE.primes, 10**16, {"tuplets": 2}),
            (ENGINE.gaps, 10**15, {"at_least": 10}),
            (ENGINE.table, 10**15, {"every": 10}),
            (ENGINE.is_prime, np.broadcast_to(np.uint8(7), memory + 1), {}),
            (ENGINE.factor, range(memory), {}),
            (ENGINE.is_prime, [[7] * 2**20] * 2**20, {}),
            (ENGINE.is_prime, range(2**64), {}),
        ):
            with self.subTest(take=take.__name__, **keywords), self.assertRaisesRegex(MemoryError, "GiB"):
                take(argument, progress=lambda done, total: self.fail("it started"), **keywords)

    def test_the_size_of_a_result_is_foreseen_within_a_tenth(self):
        for tuplets, pattern, modulus in ((0, [], 1), (0, [], 210), (2, [], 1), (3, [], 10), (0, [0, 30], 7)):
            search = gpuprimes._native.Search(
                10**9, 11 * 10**8, tuplets, pattern, [], modulus, 1 % modulus, None, False
            )
            count = ENGINE.count(
                *search.range, tuplets=tuplets or None, pattern=pattern or None, mod=modulus, residue=1 % modulus
            )
            self.assertAlmostEqual(search.estimate_matches() / count, 1, delta=0.1)

    def test_a_small_result_from_a_huge_range_is_not_refused(self):
        self.assertEqual(ENGINE.primes(2**100, limit=3).tolist(), [2, 3, 5])
        self.assertEqual(ENGINE.primes(10**18, mod=2018, residue=1009).tolist(), [1009])
        self.assertEqual(ENGINE.primes(10**18, pattern=(0, 2, 4)).tolist(), [[3, 5, 7]])
        self.assertEqual(ENGINE.gaps(10**18, at_least=14, limit=1).tolist(), [[14, 113, 127]])


class Stop(Exception):
    pass


def stop_once_begun(done, total):
    if done > 0:
        raise Stop


class Callbacks(ProcessTest):
    def test_progress_ends_complete(self):
        calls = []
        self.assertTrue(ENGINE.is_prime(97, progress=lambda done, total: calls.append(done / total)))
        self.assertEqual(calls[-1], 1)

    def test_what_one_raises_ends_the_question_and_the_engine_goes_on(self):
        self.assertRaises(Stop, ENGINE.count, 10**17, tuplets=2, progress=stop_once_begun)
        self.assertEqual(ENGINE.count(100), 25)

    def test_a_prime_far_above_2_to_the_64_is_sought(self):
        def stop(done, total):
            self.assertLess(done, total)
            raise Stop

        self.assertRaises(Stop, ENGINE.nth, 10**18, progress=stop)

    def test_one_cannot_use_its_own_engine(self):
        with self.assertRaisesRegex(RuntimeError, "second Engine"):
            ENGINE.count(10**17, tuplets=2, progress=lambda done, total: ENGINE.count(100))


class Checkpoints(ProcessTest):
    def setUp(self):
        super().setUp()
        self.file = self.folder / "saved"
        self.engine = gpuprimes.Engine(device="host", threads=1, checkpoint=self.file)

    def interrupt(self, name, keywords):
        """Finds a range that lasts until it is stopped on this machine, and returns its end."""
        for last in (2**bits for bits in range(29, 43)):
            try:
                getattr(self.engine, name)(last, progress=stop_once_begun, **keywords)
            except Stop:
                if self.file.exists():
                    return last
        self.fail("it was never stopped")

    def test_a_resumed_question_gives_the_whole_answer(self):
        for name, keywords in (
            ("count", {"tuplets": 2}),
            # Commoner matches outgrow a checkpoint before a fast machine takes long enough over them.
            ("primes", {"tuplets": 6}),
            ("table", {"every": 10**6, "tuplets": 2}),
            ("gaps", {"at_least": 150}),
            ("gaps", {}),
            ("gap_histogram", {}),
        ):
            with self.subTest(name, **keywords):
                last = self.interrupt(name, keywords)
                resumed = getattr(gpuprimes.Engine(device="host", checkpoint=self.file), name)(last, **keywords)
                self.assertTrue(np.array_equal(resumed, getattr(ENGINE, name)(last, **keywords)))
                self.assertEqual(os.listdir(self.folder), [])

    def test_it_goes_on_where_it_stopped(self):
        reached = []

        def note_and_stop(done, total):
            reached.append(done)
            if len(reached) >= 10:
                raise Stop

        for _ in range(2):
            self.assertRaises(Stop, self.engine.count, 10**15, tuplets=2, progress=note_and_stop)
        self.assertGreaterEqual(reached[10], reached[9])
        self.assertGreater(reached[9], reached[0])

    def test_saved_work_is_kept_until_it_is_resumed_or_removed(self):
        self.interrupt("count", {"tuplets": 2})
        saved = self.file.read_bytes()
        self.assertRaisesRegex(ValueError, "another job", self.engine.count, 100)
        self.assertEqual(self.engine.factor([6]), [[2, 3]])
        self.assertEqual(self.file.read_bytes(), saved)
        self.file.unlink()
        self.assertEqual(self.engine.primes(100).tolist(), brute_force.primes_in(0, 100))

    def test_what_it_cannot_serve_is_refused(self):
        self.assertRaisesRegex(ValueError, "without one", self.engine.primes, 10**9)
        self.assertRaisesRegex(ValueError, "no checkpoint", self.engine.iterate)
        self.assertRaisesRegex(OSError, "checkpoint", gpuprimes.Engine, checkpoint=self.folder / "none" / "saved")
        self.file.write_text("a thesis")
        self.assertRaisesRegex(ValueError, "not a checkpoint", self.engine.count, 100)
        self.assertEqual(self.file.read_text(), "a thesis")
