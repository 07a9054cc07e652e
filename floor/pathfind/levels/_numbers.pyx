"""Reads a level file's numbers, from text or from parsed JSON, and refuses those that make no sense."""

from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.math cimport fabs, floor
from libc.stdint cimport UINT32_MAX, uint32_t, uint64_t

from reprlib import repr as brief

import numpy as np


cpdef double number(value, str name) except? -1:
    """A number, or the text of one, that is small enough to compute with."""
    cdef double result
    try:
        result = float(value)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be a number, not {brief(value)}.") from None
    if not fabs(result) <= UINT32_MAX:
        raise ValueError(f"{name} must be within +-{UINT32_MAX}, not {brief(value)}.")
    return result


def whole(value, str name, least=None):
    """A whole number, or the text of one."""
    cdef double result = number(value, name)
    if result != floor(result):
        raise ValueError(f"{name} must be a whole number, not {brief(value)}.")
    if least is not None and result < least:
        raise ValueError(f"{name} must be at least {least}, not {brief(value)}.")
    return <long long>result


def read_pair(entries, str x, str y):
    """Two numbers that are 0 unless given."""
    return number(entries.get(x, 0), x), number(entries.get(y, 0), y)


cdef inline bint is_space(unsigned char letter) noexcept nogil:
    return letter == c" " or c"\t" <= letter <= c"\r"


def ids_from_text(bytes text not None):
    """The ids in comma-separated text. A comma after the last is allowed."""
    ids = np.empty(text.count(b",") + 1, np.uint32)
    cdef uint32_t[::1] out = ids
    cdef const unsigned char* letters = text  # its closing zero ends each inner loop
    cdef Py_ssize_t size = len(text), at = 0, start, count = 0
    cdef uint64_t value
    cdef bint has_digits
    while True:
        while is_space(letters[at]):
            at += 1
        if at == size:
            return ids[:count]
        start, value = at, 0
        while c"0" <= letters[at] <= c"9" and value <= UINT32_MAX:
            value = value * 10 + (letters[at] - c"0")
            at += 1
        has_digits = at > start
        while is_space(letters[at]):
            at += 1
        if not has_digits or value > UINT32_MAX or (at < size and letters[at] != c","):
            raise not_an_id(count, text[start:start + 20].split(b",")[0].decode(errors="replace"))
        out[count] = <uint32_t>value
        count += 1
        at += at < size


def ids_from_list(list values not None):
    """The ids in a list that no other thread holds."""
    ids = np.empty(len(values), np.uint32)
    cdef uint32_t[::1] out = ids
    cdef Py_ssize_t index
    cdef long long value
    cdef int overflow
    for index in range(out.shape[0]):
        item = values[index]
        if type(item) is float and item.is_integer():
            item = int(item)
        value = PyLong_AsLongLongAndOverflow(item, &overflow) if type(item) is int else -1
        if not 0 <= value <= <long long>UINT32_MAX:
            raise not_an_id(index, item)
        out[index] = <uint32_t>value
    return ids


cdef not_an_id(Py_ssize_t index, item):
    return ValueError(f"tile {index + 1} is {brief(item)}, which is not a tile id.")
