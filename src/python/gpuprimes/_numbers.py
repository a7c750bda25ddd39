"""The caller's numbers, taken exactly or refused."""

from __future__ import annotations

import contextlib
import operator
from array import array as words_array
from collections.abc import Sequence
from typing import Any, NamedTuple, SupportsIndex, Union

import numpy as np
from numpy.typing import NDArray

from ._results import require_memory

MAX_64 = 2**64 - 1
MAX_128 = 2**128 - 1

Number = Union[SupportsIndex, float]
Numbers = Union[NDArray[Any], Sequence[Any]]


def whole(value: object, name: str, least: int = 0, most: int = MAX_128) -> int:
    number = value if type(value) is int else _integer(value, name)
    if least <= number <= most:
        return number
    # Python refuses to print a very long integer.
    shown = number if number.bit_length() <= 256 else f"a number of {number.bit_length()} bits"
    bound = f"at least {least}" if number < least else f"below 2**{most.bit_length()}"
    raise ValueError(f"{name} must be {bound}, not {shown}")


def _integer(value: object, name: str) -> int:
    if isinstance(value, (float, np.floating)):
        if not float(value).is_integer() or int(value) != value:
            raise ValueError(f"{name} must be a whole number, not {value}")
        # From here on, a neighbouring integer rounds to the same float.
        if abs(int(value)) >= 2 ** (np.finfo(np.asarray(value).dtype).nmant + 1):
            raise ValueError(f"{name} is the float {value}, which may have been rounded; give an int, as in 10**18")
        return int(value)
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    return operator.index(value)


class Batch(NamedTuple):
    """An array as the library takes it: an item a number, or two with the low one first."""

    shape: tuple[int, ...]
    items: NDArray[Any]
    is_wide: bool = False
    is_signed: bool = False
    is_swapped: bool = False


def batch_of(numbers: object, result_bytes_each: int) -> Batch:
    if isinstance(numbers, range):
        return _batch_of_range(numbers, result_bytes_each)
    array = np.asarray(numbers)
    # NumPy makes floats of a list whose integers fit no one type.
    if array.dtype == np.float64 and isinstance(numbers, Sequence):
        array = np.array(numbers, dtype=object)
    if array.dtype.kind not in "iuO":
        raise TypeError(f"the numbers must be integers, not {array.dtype.name}")
    if array.dtype.kind == "O":
        require_memory(array.size * (64 + result_bytes_each))
        return _batch_of_objects(array)

    require_memory(array.size * result_bytes_each)
    return Batch(array.shape, array, is_signed=array.dtype.kind == "i", is_swapped=not array.dtype.isnative)


def _batch_of_range(numbers: range, result_bytes_each: int) -> Batch:
    # len() fails from 2**63 on.
    size = max(-((numbers.start - numbers.stop) // numbers.step), 0)
    is_wide = size > 0 and max(whole(end, "each number") for end in (numbers[0], numbers[-1])) > MAX_64
    require_memory(size * ((112 if is_wide else 8) + result_bytes_each))
    if is_wide:
        return _batch_of_objects(np.array(numbers, object))
    # Modulo 2**64, so that a negative step works too.
    items = np.arange(size, dtype=np.uint64)
    items *= np.uint64(numbers.step & MAX_64)
    items += np.uint64(numbers.start & MAX_64)
    return Batch((size,), items)


def in_memory_order(batch: Batch) -> tuple[Batch, list[int]]:
    """The batch with its axes in the order that is read fastest, and the transposition that undoes this."""
    axes = list(range(len(batch.shape)))
    if batch.items.ndim < 2:
        return batch, axes
    order = sorted(axes, key=lambda axis: -abs(batch.items.strides[axis]))
    items = batch.items.transpose(order)
    return batch._replace(shape=items.shape, items=items), [order.index(axis) for axis in axes]


def _batch_of_objects(array: NDArray[Any]) -> Batch:
    # Most often they are all integers that fit a word. NumPy's own conversion may let a negative one wrap.
    with contextlib.suppress(TypeError, OverflowError):
        return Batch(array.shape, np.asarray(words_array("Q", map(operator.index, array.flat))))
    numbers = [whole(value, "each number") for value in array.flat]
    if max(numbers, default=0) <= MAX_64:
        return Batch(array.shape, np.array(numbers, np.uint64))
    halves = (half for number in numbers for half in (number & MAX_64, number >> 64))
    return Batch(array.shape, np.fromiter(halves, np.uint64, 2 * len(numbers)), is_wide=True)
