"""Records and plans as JSON and back."""

import hashlib
import sys
from collections.abc import Set

from cattrs import Converter
from cattrs.cols import (
    is_namedtuple,
    namedtuple_dict_structure_factory,
    namedtuple_dict_unstructure_factory,
)

_CONVERTER = Converter(
    detailed_validation=False, unstruct_collection_overrides={Set: sorted, tuple: list}
)
# Fields go by name, so that a later release can add one that has a default.
_CONVERTER.register_unstructure_hook_factory(is_namedtuple, namedtuple_dict_unstructure_factory)
_CONVERTER.register_structure_hook_factory(is_namedtuple, namedtuple_dict_structure_factory)
# Equal texts are shared, so a skill that a thousand repositories hold is in memory once.
_CONVERTER.register_structure_hook_func(lambda kind: kind is str, lambda text, _: sys.intern(text))

from_json, to_json = _CONVERTER.structure, _CONVERTER.unstructure


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:32]
