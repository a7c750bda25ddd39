"""What people try first. The values are PARI/GP's, or worked out the slow way."""

import math
import random
import unittest

import numpy as np

import gpuprimes


class Everyday(unittest.TestCase):
    def test_arrays_are_signed_where_they_can_be(self):
        self.assertEqual((gpuprimes.primes(12) - 10).tolist(), [-8, -7, -5, -3, 1])
        for last, dtype in ((2**63 - 1, np.int64), (2**63, np.uint64), (2**64 - 1, np.uint64), (2**64, object)):
            self.assertEqual(gpuprimes.primes(last - 300, last).dtype, dtype)
            self.assertEqual(gpuprimes.gaps(last - 300, last).dtype, dtype)
            self.assertEqual(gpuprimes.random_prime(last - 300, last, limit=2).dtype, dtype)
            self.assertEqual(gpuprimes.prev_prime(last + 1, limit=2).dtype, dtype)
        self.assertEqual(gpuprimes.primes(2**62, 2**62 + 10**4, pattern="p,2p+1").dtype, np.uint64)
        self.assertEqual(gpuprimes.primes(0, 2**70, limit=2).dtype, np.int64)
        self.assertEqual(gpuprimes.next_prime([5, 2**63]).dtype, np.uint64)

    def test_a_match_at_zero_lies_above_every_negative_number(self):
        for given in ([-1, 0, -5, 1], np.array([-1, 0, -5, 1]), [-(2**200), 0, -5, 1]):
            self.assertEqual(gpuprimes.count(given, pattern="n+2").tolist(), [0, 1, 0, 2])
            found = gpuprimes.next_prime(given, forms=[(2, 3), (2, 5)])
            self.assertEqual(found.tolist(), [[3, 5], [5, 7], [3, 5], [11, 13]])
        self.assertEqual(gpuprimes.next_prime(range(-2, 0), forms=[(2**32, 2)]).tolist(), [[2], [2]])

    def test_the_mark_of_a_probable_answer_is_that_of_the_whole_question(self):
        for ask_for_nothing in (lambda: gpuprimes.table(10, 5), lambda: gpuprimes.totients(10, 5)):
            self.assertEqual(list(gpuprimes.iterate(2**100, 2**100 + 300)), [2**100 + 277])
            self.assertTrue(gpuprimes.last_is_probable())
            ask_for_nothing()
            self.assertFalse(gpuprimes.last_is_probable())

    def test_negative_numbers_and_backward_ranges_need_no_guard(self):
        self.assertIs(gpuprimes.is_prime(-7), False)
        self.assertIs(gpuprimes.is_prime(np.int64(-59)), False)
        for given in ([-59, 7], np.array([-59, 7]), np.array([-5, 7], ">i2"), range(-59, 8, 66), [-(2**200), 7]):
            self.assertEqual(gpuprimes.is_prime(given).tolist(), [False, True])
        self.assertEqual(gpuprimes.is_prime(range(7, -(2**70), -(2**69))).tolist(), [True, False, False])
        self.assertEqual(gpuprimes.primes(-10, 5).tolist(), [2, 3, 5])
        self.assertEqual(gpuprimes.next_prime(-10), 2)
        self.assertEqual((gpuprimes.count(10, 5), gpuprimes.sum(-1), gpuprimes.count(5, 4, pattern="n+2")), (0, 0, 0))
        self.assertEqual(gpuprimes.primes(10, 5, tuplets=2).shape, (0, 2))
        self.assertEqual(gpuprimes.gaps(10, 5).shape, (0, 3))
        self.assertEqual((list(gpuprimes.iterate(10, 5)), gpuprimes.table(10, 5, every=2)), ([], []))
        self.assertEqual(gpuprimes.totients(10, 5).size, 0)
        for refused in (lambda: gpuprimes.factor(-6), lambda: gpuprimes.factor([-6]), lambda: gpuprimes.moebius(-1, 5)):
            self.assertRaises(ValueError, refused)

    def test_limits_need_no_range(self):
        self.assertEqual(gpuprimes.primes(limit=5).tolist(), [2, 3, 5, 7, 11])
        self.assertEqual(gpuprimes.primes(limit=2, pattern="p,2p+1").tolist(), [[2, 5], [3, 7]])
        self.assertEqual(gpuprimes.primes(limit=9, pattern=(0, 2, 4)).tolist(), [[3, 5, 7]])
        self.assertEqual(gpuprimes.next_prime(2**64 - 60, limit=2).tolist(), [2**64 - 59, 2**64 + 13])
        self.assertEqual(gpuprimes.prev_prime(20, limit=2, tuplets=2).tolist(), [[17, 19], [11, 13]])
        self.assertRaises(TypeError, gpuprimes.primes)

    def test_exponents(self):
        self.assertEqual(gpuprimes.factor(360, exponents=True), {2: 3, 3: 2, 5: 1})
        self.assertEqual(gpuprimes.factor(9 * 2**70, exponents=True), {2: 70, 3: 2})
        self.assertEqual(gpuprimes.factor([[1, 12], [7, 50]], exponents=True)[1], [{7: 1}, {2: 1, 5: 2}])

    def test_patterns_as_text(self):
        carmichael = [(7, 13, 19), (37, 73, 109), (211, 421, 631)]
        self.assertEqual(list(gpuprimes.iterate(0, 40, pattern="6n+1,12n+1,18n+1")), carmichael)
        self.assertEqual(gpuprimes.next_prime(1, forms=[(6, 1), (12, 1), (18, 1)]), carmichael[1])
        self.assertEqual(gpuprimes.nth(2, pattern="0, 6, 12", consecutive=True), (151, 157, 163))
        with self.assertRaisesRegex(ValueError, "not of the form"):
            gpuprimes.count(100, pattern="p,p^2")

    def test_arrays_of_questions(self):
        numbers = np.array([[100, 3], [10**6, 100]])
        self.assertEqual(gpuprimes.next_prime(numbers).tolist(), [[101, 5], [1000003, 101]])
        self.assertEqual(gpuprimes.prev_prime(numbers).tolist(), [[97, 2], [999983, 97]])
        self.assertEqual(gpuprimes.count(numbers).tolist(), [[25, 2], [78498, 25]])
        self.assertEqual(gpuprimes.count(50, [10**12, -1, 100]).tolist(), [37607912018 - 15, 0, 10])
        self.assertEqual(gpuprimes.next_prime([2**64 - 59, 4]).tolist(), [2**64 + 13, 5])
        self.assertEqual(gpuprimes.next_prime(range(4, 6), tuplets=2).tolist(), [[5, 7], [11, 13]])
        self.assertEqual(gpuprimes.next_prime([]).shape, (0,))
        self.assertRaises(ValueError, gpuprimes.prev_prime, [5, 2])

    def test_parts_and_merits(self):
        pieces = [(index, 7) for index in range(1, 8)]
        self.assertEqual(sum(gpuprimes.count(10**5, tuplets=2, part=part) for part in pieces), 1224)
        self.assertEqual(sum(gpuprimes.sum(100, part=part) for part in pieces), 1060)
        joined = np.concatenate([gpuprimes.gaps(10**5, min_merit=5, part=part) for part in pieces])
        expected = [gap for gap in gpuprimes.gaps(10**5, at_least=1).tolist() if gap[0] >= 5 * math.log(gap[1])]
        self.assertEqual(joined.tolist(), expected)
        self.assertRaises(ValueError, gpuprimes.count, 100, part=(0, 2))
        self.assertRaises(ValueError, gpuprimes.gaps, 100, min_merit=math.nan)

    def test_tables_of_factors(self):
        self.assertEqual(gpuprimes.smallest_factors(9).tolist(), [0, 1, 2, 3, 2, 5, 2, 7, 2, 3])
        for first in (random.Random(1).randrange(10**12), 2**64 - 100):
            numbers = range(first, first + 100)
            exponents = gpuprimes.factor(numbers, exponents=True)
            totients = [math.prod(p ** (k - 1) * (p - 1) for p, k in each.items()) for each in exponents]
            signs = [(-1) ** len(each) * (max(each.values()) == 1) for each in exponents]
            self.assertEqual(gpuprimes.totients(first, numbers[-1]).tolist(), totients)
            self.assertEqual(gpuprimes.moebius(first, numbers[-1]).tolist(), signs)
            self.assertEqual(gpuprimes.smallest_factors(first, numbers[-1]).tolist(), list(map(min, exponents)))
        self.assertRaises(MemoryError, gpuprimes.totients, 10**15)
        self.assertRaises(ValueError, gpuprimes.moebius, 2**64 - 1, 2**64)

    def test_single_answers_tell_their_certainty(self):
        for number, is_probable in ((2**89 - 1, True), (2**89, False), (2**61 - 1, False)):
            gpuprimes.is_prime(number)
            self.assertIs(gpuprimes.last_is_probable(), is_probable)
        self.assertEqual(gpuprimes.next_prime(2**89 - 2), 2**89 - 1)
        self.assertTrue(gpuprimes.last_is_probable())
