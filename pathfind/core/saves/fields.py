"""The types that a schema is made of. Each writes a value as plain data, and checks what it reads back."""

import sys
from collections.abc import Callable, Iterable
from math import inf, prod
from reprlib import repr as brief
from types import FunctionType
from typing import Any

import numpy as np

from ..release import PACKAGE, VERSION

Data = dict[str, Any]


class Damaged(Exception):
    """Saved data does not fit its schema. `where` gains a step at each level that it passes through."""

    def __init__(self, problem: str) -> None:
        self.problem, self.where = problem, ""

    def __str__(self) -> str:
        return f"{self.where.lstrip('.') or 'it'} {self.problem}"


def expect(holds: object, wanted: str, value: object) -> None:
    if not holds:
        raise Damaged(f"must be {wanted}, not {brief(value)}")


def public_class(name: object) -> type | None:
    """The class that the package exports under a name."""
    found = getattr(sys.modules[PACKAGE], name, None) if isinstance(name, str) else None
    return found if isinstance(found, type) else None


class Field:
    """As it stands, any object of the game's own. Pickle saves it in its usual way."""

    def write(self, value: Any) -> Any:
        return value

    def read(self, saved: Any) -> Any:
        return saved

    def read_at(self, saved: Any, place: str | int) -> Any:
        try:
            return self.read(saved)
        except Damaged as error:
            error.where = (f"[{place}]" if isinstance(place, int) else f".{place}") + error.where
            raise


class Plain(Field):
    """A bool, str or bytes."""

    def __init__(self, kind: type) -> None:
        self.kind = kind

    def write(self, value: Any) -> Any:
        return self.kind(value)

    def read(self, saved: Any) -> Any:
        expect(type(saved) is self.kind, f"a {self.kind.__name__}", saved)
        return saved


class OneOf(Field):
    """An object of one of some built-in types. It is not copied, so a dict may be shared or in a cycle."""

    def __init__(self, *kinds: type) -> None:
        self.kinds = kinds

    def read(self, saved: Any) -> Any:
        if not isinstance(saved, self.kinds):
            expect(False, " or ".join(f"a {kind.__name__}" for kind in self.kinds), saved)
        return saved


class Number(Field):
    """An int or a float in a closed range, and so never NaN."""

    def __init__(self, kind: type, least: float = -inf, most: float = inf) -> None:
        self.kind, self.least, self.most = kind, least, most

    def write(self, value: Any) -> Any:
        return self.kind(value)

    def read(self, saved: Any) -> Any:
        if type(saved) not in (self.kind, int) or not self.least <= saved <= self.most:
            noun = "a whole number" if self.kind is int else "a number"
            expect(False, f"{noun} from {self.least:g} to {self.most:g}", saved)
        return saved


class Choice(Field):
    """One of some names. A member of a StrEnum is saved as its name."""

    def __init__(self, *names: str) -> None:
        self.names = names

    def write(self, value: Any) -> Any:
        return str(value)

    def read(self, saved: Any) -> Any:
        expect(type(saved) is str and saved in self.names, f"one of {self.names}", saved)
        return saved


class Maybe(Field):
    """A field, or `None`."""

    def __init__(self, field: Field) -> None:
        self.field = field

    def write(self, value: Any) -> Any:
        return None if value is None else self.field.write(value)

    def read(self, saved: Any) -> Any:
        return None if saved is None else self.field.read(saved)


class List(Field):
    """Any number of one field. It writes any iterable."""

    def __init__(self, field: Field) -> None:
        self.field = field

    def write(self, value: Iterable[Any]) -> Any:
        return [self.field.write(item) for item in value]

    def read(self, saved: Any) -> Any:
        expect(type(saved) is list, "a list", saved)
        return [self.field.read_at(item, index) for index, item in enumerate(saved)]


class FrozenList(List):
    """A `List` that is read back as a tuple."""

    def read(self, saved: Any) -> Any:
        return tuple(super().read(saved))


class Tuple(Field):
    """A fixed number of fields."""

    def __init__(self, *fields: Field) -> None:
        self.fields = fields

    def write(self, value: Iterable[Any]) -> Any:
        return tuple([field.write(item) for field, item in zip(self.fields, value, strict=True)])

    def read(self, saved: Any) -> Any:
        if type(saved) is not tuple or len(saved) != len(self.fields):
            expect(False, f"a tuple of {len(self.fields)}", saved)
        return tuple([field.read_at(saved[index], index) for index, field in enumerate(self.fields)])


class Mapping(Field):
    """A dict, saved as pairs: a key of the game's own may not be ready to hash until all is loaded."""

    def __init__(self, key: Field, value: Field) -> None:
        self.pairs = List(Tuple(key, value))

    def write(self, value: Any) -> Any:
        return self.pairs.write(value.items())

    def read(self, saved: Any) -> Any:
        return dict(self.pairs.read(saved))


class Record(Field):
    """A dict with exactly these fields."""

    def __init__(self, /, **fields: Field) -> None:
        self.fields = fields

    def write(self, value: Data) -> Any:
        self._check_names(value)
        return {name: field.write(value[name]) for name, field in self.fields.items()}

    def read(self, saved: Any) -> Any:
        expect(type(saved) is dict, "a dict", saved)
        self._check_names(saved)
        return {name: field.read_at(saved[name], name) for name, field in self.fields.items()}

    def _check_names(self, record: Data) -> None:
        if record.keys() != self.fields.keys():
            faults = [f"lacks the field {name!r}" for name in self.fields if name not in record]
            faults += [f"has the unknown field {name!r}" for name in record if name not in self.fields]
            raise Damaged(" and ".join(faults))


class Variants(Field):
    """One of several records, told apart by their field "kind"."""

    def __init__(self, /, **records: Record) -> None:
        self.kinds = Choice(*records)
        self.records = {kind: Record(kind=self.kinds, **each.fields) for kind, each in records.items()}

    def write(self, value: Data) -> Any:
        return self.records[value["kind"]].write(value)

    def read(self, saved: Any) -> Any:
        expect(type(saved) is dict, "a dict", saved)
        return self.records[self.kinds.read_at(saved.get("kind"), "kind")].read(saved)


class Array(Field):
    """A NumPy array, saved as its shape and its little-endian bytes, which every NumPy reads alike."""

    def __init__(self, dtype: str, dimensions: int) -> None:
        self.dtype = np.dtype(dtype)
        self.stored = self.dtype.newbyteorder("<")
        self.record = Record(shape=Tuple(*[COUNT] * dimensions), data=BYTES)

    def write(self, value: Any) -> Any:
        array = np.asarray(value, self.stored)
        return self.record.write({"shape": array.shape, "data": array.tobytes()})

    def read(self, saved: Any) -> Any:
        shape, data = self.record.read(saved).values()
        if len(data) != prod(shape) * self.dtype.itemsize:
            raise Damaged(f"has {len(data)} bytes, which is not a {self.dtype} array of shape {shape}")
        return np.frombuffer(data, self.stored).reshape(shape).astype(self.dtype)


class Instance(Field):
    """An object of one of the package's classes, which saves itself. It may be blank while this is read."""

    def __init__(self, *kinds: str) -> None:
        self.kinds = kinds

    def read(self, saved: Any) -> Any:
        if not any(isinstance(saved, public_class(kind) or ()) for kind in self.kinds):
            raise Damaged(f"must be a {' or '.join(self.kinds)}, not a {type(saved).__name__}")
        return saved


class Callback(Field):
    """A function. One of the package's own, such as `Agent.stop`, is saved by its public name."""

    def __init__(self) -> None:
        self.by_name = Record(owner=TEXT, method=TEXT)

    def write(self, value: Callable[..., object]) -> Any:
        if type(value) is FunctionType and (value.__module__ or "").partition(".")[0] == PACKAGE:
            for name in sys.modules[PACKAGE].__all__:
                if getattr(vars(sys.modules[PACKAGE]).get(name), value.__name__, None) is value:
                    return {"owner": name, "method": value.__name__}
        return value

    def read(self, saved: Any) -> Any:
        if type(saved) is dict:
            owner, method = self.by_name.read(saved).values()
            saved = getattr(public_class(owner), method, saved)
        if not callable(saved):
            raise Damaged(f"must be a function, not a {type(saved).__name__}")
        return saved


class Working(Field):
    """A solver's working state, which makes a copy play on bit for bit.

    Only the release that wrote it reads it. Any other gets `None`, and works the state out again.
    """

    def __init__(self, field: Field) -> None:
        self.field = field
        self.stamped = Record(release=TEXT, data=OBJECT)

    def write(self, value: Any) -> Any:
        return None if value is None else {"release": VERSION, "data": self.field.write(value)}

    def read(self, saved: Any) -> Any:
        if saved is None or self.stamped.read(saved)["release"] != VERSION:
            return None
        return self.field.read_at(saved["data"], "data")


OBJECT = Field()
FLAG, TEXT, BYTES = Plain(bool), Plain(str), Plain(bytes)
WHOLE, COUNT = Number(int), Number(int, 0, 2**63 - 1)
NUMBER, AMOUNT, LIMIT = Number(float), Number(float, 0, 1e15), Number(float, 0)  # a limit may be infinite
COORDINATE = Number(float, -1e15, 1e15)
POINT, CELL = Tuple(COORDINATE, COORDINATE), Tuple(WHOLE, WHOLE)
CALLBACK = Callback()
ATTRIBUTES = Mapping(TEXT, OBJECT)  # those that the game or its subclass has put on an object
