"""The questions."""

from __future__ import annotations

import collections
import functools
import itertools
import math
import os
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from . import _native, _results
from ._batches import Reading, batch_of
from ._devices import devices
from ._numbers import LARGEST, MAX_63, MAX_64, MAX_128, Number, Numbers, is_one_number, shown, signed, whole
from ._results import Factoring, GapCount, Row
from ._search import Filter, Part, asks_for_groups, ends_of, is_given, search_of, take_classes
from ._session import Options, Progress, Session

if TYPE_CHECKING:
    from typing_extensions import Buffer, Unpack

# Each save writes them all again.
_MOST_CHECKPOINTED_NUMBERS = 10**6
_LARGEST_BLOCK = 2**20
_THE_END = f"2**{_native.MOST_BITS}, where gpuprimes ends"
_PATIENCE_SECONDS = 0.25
_PROVEN_ON_HOST = (("host",), False)
_PROBABLE_ON_HOST = (("host",), True)
_ALWAYS_PROVEN_BELOW = _native.ALWAYS_PROVEN_BELOW


class Engine:
    """Answers questions about primes. Devices are opened on first use, and stay open while it lives.

    device      "auto", "gpu", "cpu", "host", "all", a number from devices(), part of a name, or a comma list of
                these. The default is the variable GPUPRIMES_DEVICE, or else "auto".
    threads     The most host threads to use.
    max_memory  The most bytes to use on each device, and for the host's tables and windows.
    verify      Compute everything twice, by different routes, and compare.
    prove       Prove the primes from 3.3e24 to 2**128, which otherwise pass the Baillie-PSW test.
    checkpoint  A file in which a question saves its progress, so that asking it again resumes it.

    Arguments that the methods have in common:

    first, last   A range includes both ends. One number alone is `last`, and the range then starts at 0.
                  One that ends before it starts is empty.
    part          A pair (I, N): only what starts in the Ith of N equal pieces of the range.
    tuplets       Groups of so many primes, as close together as can be: 2 for twins.
    pattern       Groups of primes at these offsets from the first, such as (0, 2, 6). As text it may also
                  have forms: "p,2p+1", or "6n+1,12n+1" if the variable need not be prime.
    consecutive   With offsets: no other prime lies between the members.
    forms         Groups of primes A*n + B, as pairs (A, B). The range bounds n alone.
    mod, residue  Only primes, or groups that start with one, that leave `residue` when divided by `mod`.
    progress      Called with (done, total) about ten times a second, and at the end. What it raises ends the question.

    Arrays are of int64 if the question cannot pass 2**63, of uint64 up to 2**64, and else of Python's integers.
    Threads may share an Engine, which answers them one after another.
    """

    def __init__(
        self,
        *,
        device: str | int | None = None,
        threads: int | None = None,
        max_memory: int | None = None,
        verify: bool = False,
        prove: bool = False,
        checkpoint: str | os.PathLike[str] | None = None,
    ) -> None:
        name = os.environ.get("GPUPRIMES_DEVICE", "") if device is None else str(device)
        options = Options(
            name.strip().lower() or "auto",
            0 if threads is None else whole(threads, "threads", least=1, most=MAX_64),
            0 if max_memory is None else whole(max_memory, "max_memory", least=1, most=MAX_64),
            bool(verify),
            bool(prove),
            b"" if checkpoint is None else os.fsencode(os.path.abspath(checkpoint)),
        )
        self._session = Session(options)
        # One number takes less time than starting a thread, so the calling thread serves where the options allow.
        may_answer_at_once = options.device in ("auto", "host") and not verify
        self._most_at_once = -1 if not may_answer_at_once else MAX_64 if prove else LARGEST

    def __reduce__(self) -> str | tuple[functools.partial[Engine], tuple[()]]:
        """Another process gets an engine of its own, so that pool.map(gpuprimes.count, ...) works."""
        if self is SHARED:
            return "SHARED"
        options: dict[str, Any] = {name: value for name, value in self._session.options._asdict().items() if value}
        return functools.partial(Engine, **options), ()

    devices = staticmethod(devices)

    @property
    def last_devices(self) -> tuple[str, ...]:
        """The names of the devices that answered the latest question."""
        return tuple(self._session.last_run[0])

    def last_is_probable(self) -> bool:
        """Whether the latest answer may rest on a prime that passed the Baillie-PSW test and was not proved."""
        return self._session.last_run[1]

    @overload
    def count(  # type: ignore[overload-overlap]
        self, ends: Numbers, /, *, progress: Progress | None = None, **filter: Unpack[Filter]
    ) -> NDArray[Any]: ...

    @overload
    def count(  # type: ignore[overload-overlap]
        self, first: Number, ends: Numbers, /, *, progress: Progress | None = None, **filter: Unpack[Filter]
    ) -> NDArray[Any]: ...

    @overload
    def count(
        self,
        first: Number,
        last: Number | None = None,
        /,
        *,
        part: Part | None = None,
        progress: Progress | None = None,
        **filter: Unpack[Filter],
    ) -> int: ...

    def count(
        self,
        first: Any,
        last: Any = None,
        /,
        *,
        part: Part | None = None,
        progress: Progress | None = None,
        **filter: Unpack[Filter],
    ) -> int | NDArray[Any]:
        """count(last) or count(first, last): how many primes, or groups of primes, the range holds.

        For an array or a list in place of `last`, an array of the count up to each.
        """
        ends = first if last is None else last
        if is_one_number(ends) or isinstance(ends, (str, bytes)):
            search = search_of(first, last, filter, part)
            return self._session.ask(lambda questions: questions.total(search, False), progress)
        if part is not None:
            raise TypeError("part takes one range, not an array of ends")
        search = search_of(0 if last is None else first, LARGEST, filter)
        batch, shape, _ = batch_of(ends, Reading(_results.BYTES_PER_WIDE_NUMBER, True))
        counts = self._session.ask(lambda questions: questions.counts(search, batch), progress)
        found = _results.typed(_results.numbers_in(*counts))
        if _matches_at_zero(filter):
            found[_are_negative(ends)] = 0
        return found.reshape(shape)

    def sum(
        self,
        first: Number,
        last: Number | None = None,
        /,
        *,
        part: Part | None = None,
        progress: Progress | None = None,
        **filter: Unpack[Filter],
    ) -> int:
        """sum(last) or sum(first, last): the sum of the range's primes."""
        search = search_of(first, last, filter, part)
        return self._session.ask(lambda questions: questions.total(search, True), progress)

    def table(
        self,
        first: Number,
        last: Number | None = None,
        /,
        *,
        every: Number | None = None,
        powers: Number | None = None,
        sums: bool = False,
        progress: Progress | None = None,
        **filter: Unpack[Filter],
    ) -> list[Row]:
        """Running counts, or sums, at each multiple of `every` or each power of `powers`, and at the range's end.

        With `mod` and no `residue`, each class that is coprime to it or holds a match has rows of its own.
        """
        classes = take_classes(filter)
        search = search_of(first, last, filter)
        step = 0 if every is None else whole(every, "every", least=1)
        base = 0 if powers is None else whole(powers, "powers", least=2)
        start, end = ends_of(first, last)
        if end < start:
            self._session.last_run = _PROVEN_ON_HOST
            return []
        points = min((end - start) // step, MAX_64) if step else math.log(end + 1, base) if base else 0
        rows = points * max(classes, 1)
        self._require_room(3 * rows, rows * (_results.BYTES_PER_ROW + 2 * _results.bytes_beyond_wide(end)))
        words = self._session.ask(lambda questions: questions.table(search, bool(sums), step, base, classes), progress)
        return _results.rows_in(words)

    def primes(
        self,
        first: Number | None = None,
        last: Number | None = None,
        /,
        *,
        limit: Number | None = None,
        part: Part | None = None,
        progress: Progress | None = None,
        **filter: Unpack[Filter],
    ) -> NDArray[Any]:
        """primes(last), primes(first, last) or primes(limit=N): the primes, or the first `limit`, in ascending order.

        Each group is a row.
        """
        if first is None and (limit is None or last is not None or part is not None):
            raise TypeError("give a range or a limit, as in primes(100) or primes(limit=25)")
        search = search_of(LARGEST if first is None else first, last, filter, part)
        return _shaped(self._first_matches(search, _limit_of(limit), progress), search, filter)

    def iterate(self, first: Number = 0, last: Number | None = None, /, **filter: Unpack[Filter]) -> Iterator[Any]:
        """The primes from `first` on, up to `last` if it is given, computed as they are needed. A group is a tuple."""
        if self._session.options.checkpoint:
            raise ValueError("iterate takes no checkpoint; use another Engine, and start after the last prime used")
        search = search_of(first, LARGEST if last is None else last, filter)
        self._list(search, 0, None)  # Refuses a bad search now, and not in the loop.
        numbers = itertools.chain.from_iterable(self._blocks(search))
        return zip(*[numbers] * search.members) if asks_for_groups(filter) else numbers

    def gaps(
        self,
        first: Number,
        last: Number | None = None,
        /,
        *,
        at_least: Number | None = None,
        min_merit: float | None = None,
        limit: Number | None = None,
        part: Part | None = None,
        progress: Progress | None = None,
    ) -> NDArray[Any]:
        """The range's record gaps, each larger than all before it, or else every gap of `at_least` and `min_merit`.

        The array has a row (size, lower prime, upper prime) for each, up to `limit`. A gap's merit is its size over the
        logarithm of its lower prime.
        """
        search, most = search_of(first, last, {}, part, True), _limit_of(limit)
        merit = 0.0 if min_merit is None else float(min_merit)
        size = whole(at_least, "at_least", most=MAX_64) if at_least is not None else None if min_merit is None else 0
        end = search.range[1]
        # The sizes of gaps fall off about exponentially, and records are few.
        share = 0 if size is None else math.exp(-max(0, (size - 2) / math.log(end + 8), merit))
        room = self._room_for_array(search, share, most, 3, end > MAX_64)
        words = self._session.ask(lambda questions: questions.gaps(search, size, merit, most, room), progress)
        found = _results.numbers_in(words, end > MAX_64).reshape(-1, 3)
        return _results.typed(found, None if len(found) == most else end)

    def gap_histogram(
        self,
        first: Number,
        last: Number | None = None,
        /,
        *,
        part: Part | None = None,
        progress: Progress | None = None,
    ) -> list[GapCount]:
        """How often each size of gap occurs in the range, by ascending size."""
        search = search_of(first, last, {}, part, True)
        return [
            GapCount(*row) for row in self._session.ask(lambda questions: questions.gap_histogram(search), progress)
        ]

    def smallest_factors(
        self, first: Number, last: Number | None = None, /, *, progress: Progress | None = None
    ) -> NDArray[Any]:
        """The smallest prime factor of each number of a range below 2**64. Those of 0 and 1 are 0 and 1."""
        return self._table_of_factors(_native.Questions.smallest_factors, first, last, progress)

    def totients(
        self, first: Number, last: Number | None = None, /, *, progress: Progress | None = None
    ) -> NDArray[Any]:
        """Euler's totient of each number of a range below 2**64. That of 0 is 0."""
        return self._table_of_factors(_native.Questions.totients, first, last, progress)

    def moebius(
        self, first: Number, last: Number | None = None, /, *, progress: Progress | None = None
    ) -> NDArray[np.int64]:
        """The Moebius function of each number of a range below 2**64. That of 0 is 0."""
        return self._table_of_factors(_native.Questions.moebius, first, last, progress).view(np.int64)

    @overload
    def nth(self, n: Number, /, *, after: Number = 0, progress: Progress | None = None) -> int: ...
    @overload
    def nth(
        self, n: Number, /, *, after: Number = 0, progress: Progress | None = None, **filter: Unpack[Filter]
    ) -> Any: ...
    def nth(
        self, n: Number, /, *, after: Number = 0, progress: Progress | None = None, **filter: Unpack[Filter]
    ) -> Any:
        """The nth prime above `after`. nth(1) is 2. A group is a tuple."""
        index, start = whole(n, "n", least=1), signed(after, "after")
        if is_given(filter):
            return self._one_match(index, start, filter, progress)
        prime = self._session.ask(lambda questions: questions.nth(index, max(start, 0)), progress)
        if prime is None:
            raise ValueError(f"there are fewer than {shown(index)} primes between {shown(start)} and {_THE_END}")
        return prime

    @overload
    def next_prime(self, numbers: Numbers, /, **filter: Unpack[Filter]) -> NDArray[Any]: ...  # type: ignore[overload-overlap]

    @overload
    def next_prime(self, number: Number, /) -> int: ...

    @overload
    def next_prime(self, number: Number, /, *, limit: Number | None = None, **filter: Unpack[Filter]) -> Any: ...

    def next_prime(self, number: Any, /, *, limit: Number | None = None, **filter: Unpack[Filter]) -> Any:
        """The smallest prime above the number, or as a tuple the first group above it.

        With `limit`, an array of so many, the nearest first. For an array or a list of numbers, that of each.
        """
        if type(number) is int and number <= self._most_at_once and limit is None and not filter:
            prime = _native.next_prime(number)
            if prime is not None:
                self._session.last_run = _PROVEN_ON_HOST if prime < _ALWAYS_PROVEN_BELOW else _PROBABLE_ON_HOST
                return prime
        return self._nearest(number, True, limit, filter)

    @overload
    def prev_prime(self, numbers: Numbers, /, **filter: Unpack[Filter]) -> NDArray[Any]: ...  # type: ignore[overload-overlap]

    @overload
    def prev_prime(self, number: Number, /) -> int: ...

    @overload
    def prev_prime(self, number: Number, /, *, limit: Number | None = None, **filter: Unpack[Filter]) -> Any: ...

    def prev_prime(self, number: Any, /, *, limit: Number | None = None, **filter: Unpack[Filter]) -> Any:
        """The largest prime below the number, or as a tuple the last group below it.

        With `limit`, an array of so many, the nearest first. For an array or a list of numbers, that of each.
        """
        if type(number) is int and number <= self._most_at_once and limit is None and not filter:
            prime = _native.prev_prime(number)
            if prime is not None:
                self._session.last_run = _PROVEN_ON_HOST if prime < _ALWAYS_PROVEN_BELOW else _PROBABLE_ON_HOST
                return prime
        return self._nearest(number, False, limit, filter)

    def random_prime(
        self,
        first: Number | None = None,
        last: Number | None = None,
        /,
        *,
        bits: Number | None = None,
        limit: Number | None = None,
        seed: Number | None = None,
        progress: Progress | None = None,
        **filter: Unpack[Filter],
    ) -> Any:
        """random_prime(last), random_prime(first, last) or random_prime(bits=B): a random prime, or as a tuple a group.

        With `limit`, an array of so many independent ones, as from primes(). A `seed` gives the same on any device.
        The time taken depends on the result, so this is not for secret keys.
        """
        search = _search_to_draw_from(first, last, bits, filter)
        count = 1 if limit is None else whole(limit, "limit", most=MAX_64)
        start = None if seed is None else whole(seed, "seed", most=MAX_64)
        largest = search.largest_member
        self._require_array(search, count * search.members, largest > MAX_64)
        words = self._session.ask(lambda questions: questions.random(search, count, start), progress)
        found = _results.typed(_results.numbers_in(words, largest > MAX_64), largest)
        if count != 0 and found.size == 0:
            raise ValueError("there is no such prime in that range")
        if limit is None:
            return tuple(found.tolist()) if asks_for_groups(filter) else int(found[0])
        return _shaped(found, search, filter)

    @overload
    def is_prime(self, numbers: Numbers, /, *, progress: Progress | None = None) -> NDArray[np.bool_]: ...  # type: ignore[overload-overlap]
    @overload
    def is_prime(self, numbers: Number, /, *, progress: Progress | None = None) -> bool: ...
    def is_prime(self, numbers: object, /, *, progress: Progress | None = None) -> bool | NDArray[np.bool_]:
        """Whether a number is prime. For an array or a list of integers, a mask of the same shape."""
        if type(numbers) is int and numbers <= self._most_at_once and progress is None:
            verdict = numbers > 1 and _native.is_prime(numbers)
            if verdict is not None:
                is_probable = verdict and numbers >= _ALWAYS_PROVEN_BELOW
                self._session.last_run = _PROBABLE_ON_HOST if is_probable else _PROVEN_ON_HOST
                return verdict
        if is_one_number(numbers):
            number = signed(numbers, "the number")
            if type(numbers) is not int:
                return self.is_prime(number, progress=progress)
            return bool(self.is_prime(range(number, number + 1), progress=progress)[0])
        batch, shape, axes = batch_of(numbers, Reading(1, True), in_any_order=True)
        verdicts = self._session.ask(lambda questions: questions.is_prime(batch), progress)
        mask = _results.array_on(verdicts, bool).reshape(shape)
        return mask if axes is None else mask.transpose(axes)

    @overload
    def factor(  # type: ignore[overload-overlap]
        self, numbers: Numbers, /, *, exponents: bool = False, progress: Progress | None = None
    ) -> list[Any]: ...

    @overload
    def factor(
        self, numbers: Number, /, *, exponents: Literal[False] = False, progress: Progress | None = None
    ) -> list[int]: ...

    @overload
    def factor(
        self, numbers: Number, /, *, exponents: Literal[True], progress: Progress | None = None
    ) -> dict[int, int]: ...

    def factor(self, numbers: object, /, *, exponents: bool = False, progress: Progress | None = None) -> Any:
        """The prime factors of a number, ascending and with repeats. There are none for 0 and 1.

        With `exponents`, a dict from each prime to its exponent. For an array or a list of integers, such an answer
        for each, nested as the numbers are. From 2**128 on this may take years; try_to_factor can give up.
        """
        if not hasattr(numbers, "__len__") or is_one_number(numbers):
            number = whole(numbers, "the number")
            primes = _native.factor(number) if number <= self._most_at_once and progress is None else None
            if primes is not None:
                self._session.last_run = _PROVEN_ON_HOST
            elif number > MAX_128:
                primes = self.try_to_factor(number, math.inf, progress=progress).primes
            else:
                return self.factor(range(number, number + 1), exponents=exponents, progress=progress)[0]
            return dict(collections.Counter(primes)) if exponents else primes
        batch, shape, _ = batch_of(numbers, Reading(_results.BYTES_PER_FACTORIZATION, False))
        factors, starts = self._session.ask(lambda questions: questions.factor(batch), progress)
        return _results.factorizations_in(factors, batch.is_wide, starts, bool(exponents), shape)

    def try_to_factor(self, number: Number, /, max_seconds: float, *, progress: Progress | None = None) -> Factoring:
        """Factors a number as far as so many seconds allow. It is finished if there are no cofactors.

        With a checkpoint, asking again goes on from there.
        """
        exact = whole(number, "the number")
        return Factoring(*self._session.ask(lambda questions: questions.try_to_factor(exact, max_seconds), progress))

    def _nearest(self, value: object, above: bool, limit: Number | None, filter: Filter) -> Any:
        if not is_one_number(value) and not isinstance(value, (str, bytes)):
            if limit is not None:
                raise TypeError("limit takes one number, not an array")
            return self._nearest_to_each(value, above, filter)
        number = signed(value, "the number")
        if limit is not None:
            search, most = _search_beside(number, above, filter), _limit_of(limit)
            found = self._first_matches(search, most, None) if above else self._last_matches(search, most)
            return _shaped(found, search, filter)
        if is_given(filter):
            return self._one_match(1 if above else None, number, filter, None)
        if type(value) is not int or filter:
            search_of(0, 0, filter)  # Refuses a keyword that is no filter.
            return self.next_prime(number) if above else self.prev_prime(number)
        prime = self._session.ask(lambda questions: questions.neighbour(max(number, 0), above), None)
        if prime is None:
            raise ValueError(f"there is no prime {_where(number, above)}" + ("" if above else "; the first is 2"))
        return prime

    def _nearest_to_each(self, numbers: object, above: bool, filter: Filter) -> NDArray[Any]:
        search = search_of(0, LARGEST, filter)
        batch, shape, _ = batch_of(numbers, Reading(search.members * _results.BYTES_PER_WIDE_NUMBER, True))
        words = self._session.ask(lambda questions: questions.neighbours(batch, search, above), None)
        found = _results.typed(_results.numbers_in(*words))
        if above and _matches_at_zero(filter):
            last_run, first_match = self._session.last_run, self._nearest_to_each([1], False, filter)
            found.reshape(-1, search.members)[_are_negative(numbers)] = first_match
            self._session.last_run = last_run
        if not found.all():
            raise ValueError(f"there is no such prime {'above' if above else 'below'} one of the numbers")
        return found.reshape((*shape, search.members) if asks_for_groups(filter) else shape)

    def _one_match(
        self, n: int | None, number: int, filter: Filter, progress: Progress | None
    ) -> int | tuple[int, ...]:
        """The nth match above the number, or without an n the last below it."""
        search = _search_beside(number, n is not None, filter)
        members = self._session.ask(lambda questions: questions.one_match(search, n), progress)
        if not members:
            raise ValueError(f"there is no such match {_where(number, n is not None)}")
        return tuple(members) if asks_for_groups(filter) else members[0]

    def _first_matches(self, search: _native.Search, limit: int, progress: Progress | None) -> NDArray[Any]:
        """A question that reaches its limit ends there, and its array has the type for that."""
        (first, last), largest = search.range, search.largest_member
        if limit != MAX_64 and last == LARGEST and first < MAX_63:
            # Words come far faster, and will all but surely do.
            search.range = (first, MAX_63)
            if search.largest_member <= MAX_64 and search.estimate_matches() > 2 * limit + 100:
                found = self._list(search, limit, progress)
                if found.size == limit * search.members:
                    return _results.typed(found, search.largest_member if search.largest_member <= MAX_63 else None)
            search.range = (first, last)
        found = self._list(search, limit, progress)
        has_ended_early = found.size == limit * search.members or last == LARGEST
        return _results.typed(found, None if has_ended_early and largest > MAX_63 else largest)

    def _last_matches(self, search: _native.Search, limit: int) -> NDArray[Any]:
        largest = search.largest_member
        room = self._room_for_array(search, 1, limit, search.members, largest > MAX_64)
        words = self._session.ask(lambda questions: questions.last_matches(search, limit, room), None)
        return _results.typed(_results.numbers_in(words, largest > MAX_64), largest)

    def _table_of_factors(
        self,
        fill: Callable[[_native.Questions, int, NDArray[Any]], None],
        first: Number,
        last: Number | None,
        progress: Progress | None,
    ) -> NDArray[Any]:
        # A table's places would be shifted if it left negative numbers out.
        start = 0 if last is None else whole(first, "first", most=MAX_64)
        end = whole(ends_of(first, last)[1], "last", least=-1, most=MAX_64)
        size = max(end - start + 1, 0)
        _results.require_memory(8 * size)
        table = np.empty(size, _results.dtype_up_to(end))
        if size != 0:
            self._session.ask(lambda questions: fill(questions, start, table), progress)
        else:
            self._session.last_run = _PROVEN_ON_HOST
        return table

    def _require_room(self, numbers: float, size: float) -> None:
        _results.require_memory(size)
        if self._session.options.checkpoint and numbers > _MOST_CHECKPOINTED_NUMBERS:
            raise ValueError(
                f"a checkpoint holds a result of at most {_MOST_CHECKPOINTED_NUMBERS} numbers, and this one would have"
                f" about {numbers:.2g}; use an Engine without one"
            )

    def _room_for_array(self, search: _native.Search, share: float, limit: int, columns: int, is_wide: bool) -> int:
        """How many numbers to reserve. Room that is never touched costs nothing, and growing would copy it all."""
        rows = min(share * search.estimate_matches(), limit) if share else 0
        self._require_array(search, rows * columns, is_wide)
        return min(int(1.2 * rows) + 16, limit) * columns

    def _require_array(self, search: _native.Search, numbers: float, is_wide: bool) -> None:
        each = _results.BYTES_PER_WIDE_NUMBER + _results.bytes_beyond_wide(search.range[0]) if is_wide else 8
        self._require_room(numbers, numbers * each)

    def _list(
        self,
        search: _native.Search,
        limit: int,
        progress: Progress | None,
        on_failure: Callable[[Buffer], None] | None = None,
    ) -> NDArray[Any]:
        is_wide = search.largest_member > MAX_64
        room = self._room_for_array(search, 1, limit, search.members, is_wide)
        words = self._session.ask(lambda questions: questions.matches(search, limit, room, on_failure), progress)
        return _results.numbers_in(words, is_wide)

    def _blocks(self, search: _native.Search) -> Iterator[list[int]]:
        """They grow only while they come quickly, so that a rare match is not held back for the next."""
        (first, last), members, limit = search.range, search.members, 1
        before_failure: list[Buffer] = []
        is_probable = False
        # Below 2**64 the numbers come far faster.
        for end in sorted({min(last, MAX_64), last}):
            while first <= end:
                search.range = (first, end)
                started = time.monotonic()
                try:
                    block = self._list(search, limit, None, before_failure.append).tolist()
                except Exception:
                    for words in before_failure:
                        yield _results.numbers_in(words, search.largest_member > MAX_64).tolist()
                    raise
                is_probable |= self.last_is_probable()
                self._session.last_run = (self.last_devices, is_probable)
                was_quick = time.monotonic() - started < _PATIENCE_SECONDS
                yield block
                first = search.start_of(block[-members]) + 1 if block else first
                if len(block) < limit * members:
                    break
                limit = min(8 * limit, _LARGEST_BLOCK // members) if was_quick else limit


def _search_to_draw_from(
    first: Number | None, last: Number | None, bits: Number | None, filter: Filter
) -> _native.Search:
    if first is not None and bits is None:
        return search_of(first, last, filter)
    if bits is None or first is not None or last is not None:
        raise TypeError("give either a range or bits, as in random_prime(10**6) or random_prime(bits=256)")
    size = whole(bits, "bits", least=1)
    if size > _native.MOST_BITS:
        raise ValueError(f"bits must be at most {_native.MOST_BITS}, not {shown(size)}")
    search = search_of(2 ** (size - 1), 2**size - 1, filter)
    # The size is that of a group's first member, so the others may lie beyond.
    search.range = (2 ** (size - 1), min(2**size - 1 + search.reach, LARGEST))
    return search


def _matches_at_zero(filter: Filter) -> bool:
    """Whether n = 0 is a match. Then it matters that a batch reads a negative number as 0."""
    return is_given(filter) and search_of(0, -1, filter).range[0] != 0


def _are_negative(numbers: object) -> NDArray[np.bool_]:
    return np.asarray(np.less(np.array(numbers, dtype=object), 0), dtype=np.bool_).ravel()


def _search_beside(number: int, above: bool, filter: Filter) -> _native.Search:
    return search_of(min(number + 1, LARGEST), LARGEST, filter) if above else search_of(0, number - 1, filter)


def _where(number: int, above: bool) -> str:
    return f"between {shown(number)} and {_THE_END}" if above else f"below {shown(max(number, 0))}"


def _shaped(found: NDArray[Any], search: _native.Search, filter: Filter) -> NDArray[Any]:
    return found.reshape(-1, search.members) if asks_for_groups(filter) else found


def _limit_of(limit: Number | None) -> int:
    return MAX_64 if limit is None else min(whole(limit, "limit"), MAX_64)


SHARED = Engine()
