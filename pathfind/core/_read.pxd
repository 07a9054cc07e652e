from cpython.float cimport PyFloat_AS_DOUBLE, PyFloat_CheckExact
from cpython.long cimport PyLong_CheckExact
from cpython.object cimport PyObject
from cpython.tuple cimport PyTuple_CheckExact, PyTuple_GET_ITEM, PyTuple_GET_SIZE
from libc.math cimport fabs


cdef extern from "Python.h":
    long PyLong_AsLongAndOverflow(PyObject* number, int* overflow) noexcept


cdef struct Point:
    double x, y


cpdef double read_number(object value, str name) except? -1
cpdef double read_amount(object value, str name) except -1
cdef double read_limit(object value, str name) except -1
cpdef long long read_whole(object value, str name, long long least, long long most) except? -1
cdef int read_any_point(object pair, str name, Point* point) except -1


cdef inline bint read_plain_number(PyObject* value, double* number) noexcept:
    cdef int overflow
    if PyLong_CheckExact(<object>value):
        number[0] = PyLong_AsLongAndOverflow(value, &overflow)
        return not overflow and fabs(number[0]) <= 1e15
    if PyFloat_CheckExact(<object>value):
        number[0] = PyFloat_AS_DOUBLE(<object>value)
        return fabs(number[0]) <= 1e15
    return False


cdef inline int read_point(object pair, str name, Point* point) except -1:
    """Read any indexable pair of numbers within +-1e15. Tuples of ints and floats cost no call."""
    if (
        PyTuple_CheckExact(pair)
        and PyTuple_GET_SIZE(pair) == 2
        and read_plain_number(PyTuple_GET_ITEM(pair, 0), &point.x)
        and read_plain_number(PyTuple_GET_ITEM(pair, 1), &point.y)
    ):
        return 0
    return read_any_point(pair, name, point)
