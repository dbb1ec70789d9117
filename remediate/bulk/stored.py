"""Records and plans as JSON and back, led by their type annotations."""

import dataclasses
import hashlib
import sys
from collections.abc import Callable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:32]


def to_json(value: Any) -> Any:
    """Fields go by name, so that a later release can add one that has a default."""
    if isinstance(value, str | int | None):
        return value
    if hasattr(value, "_asdict"):
        return to_json(value._asdict())
    if isinstance(value, tuple):
        return [to_json(item) for item in value]
    if isinstance(value, Mapping):
        return {key: to_json(item) for key, item in value.items()}
    if dataclasses.is_dataclass(value):
        return {f.name: to_json(getattr(value, f.name)) for f in dataclasses.fields(value)}
    return sorted(value) if isinstance(value, frozenset) else str(value)


@cache
def reader(kind: Any) -> Callable[[Any], Any]:
    """Equal texts are shared, so a skill that a thousand repositories hold is in memory once."""
    origin, args = get_origin(kind), get_args(kind)
    if kind is str or origin is Literal:
        return sys.intern
    if origin in (Union, UnionType):
        present = reader(next(arg for arg in args if arg is not NoneType))
        return lambda value: None if value is None else present(value)
    if origin in (tuple, frozenset):
        item = reader(args[0])
        return lambda values: origin(map(item, values))
    if origin is Mapping:
        return dict
    if not hasattr(kind, "_fields") and not dataclasses.is_dataclass(kind):
        return lambda value: kind(value)
    fields = {name: reader(hint) for name, hint in get_type_hints(kind).items()}
    return lambda values: kind(**{n: read(values[n]) for n, read in fields.items() if n in values})
