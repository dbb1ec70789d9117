"""YAML as the client parses it, which forgives more than the standard does."""

import re
from functools import lru_cache
from typing import Any

import yaml

from remediate.errors import UnreadableError

MAX_CHARS = 100_000
MAX_DEPTH = 50
MAX_ALIASES = 100

_SIMPLE_PAIR = re.compile(r"^([A-Za-z_-]+):[ \t]+([^\r\n]+)(?=(\r?)$)", re.M)
_NEEDS_QUOTES = re.compile(r"[{}\[\]*&#!|>%@`]|: ")


@lru_cache(maxsize=256)  # an edit is read back several times; nothing changes the values
def _load(source: str) -> dict[str, Any] | None:
    try:
        values = yaml.load(source, Loader=yaml.CBaseLoader)
    except yaml.YAMLError:
        return None
    if values is None:
        return {}
    return values if isinstance(values, dict) else None


def as_client(source: str) -> tuple[dict[str, Any] | None, bool]:
    """The values, and whether the YAML is valid. If not, the client quotes it and tries again."""
    if (values := _load(source)) is not None:
        return values, True
    spaced = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), source)
    return _load(_SIMPLE_PAIR.sub(_quote_value, spaced)), False


def repeated_keys(source: str) -> int:
    """Of valid YAML. The client takes the last of two equal keys; stricter readers refuse them."""
    top = yaml.compose(source, Loader=yaml.CBaseLoader)
    return len(top.value) - len(_load(source) or {}) if top else 0


def _quote_value(pair: re.Match[str]) -> str:
    key, value = pair[1], pair[2].rstrip()
    is_quoted = value[:1] in "\"'" and value[:1] == value[-1:]
    is_list = value[:1] == "[" and isinstance((_load(f"a: {value}") or {}).get("a"), list)
    if is_quoted or is_list or not _NEEDS_QUOTES.search(value):
        return pair[0]
    if pair[3] and value[:1] in "{\"'":
        return f"{key}: @"  # with CRLF the client's second try fails on these, and so does ours
    return f"{key}: '" + value.replace("'", "''") + "'"


def check_limits(path: str, source: str) -> None:
    if len(source) > MAX_CHARS:
        raise UnreadableError(path, f"has a header over {MAX_CHARS:,} characters; shorten it")
    if sum(map(source.count, "[{-?*\n")) < MAX_DEPTH and source.count(":") < MAX_DEPTH:
        return
    too_deep = f"has a header with over {MAX_DEPTH} levels or {MAX_ALIASES} aliases; flatten it"
    if re.search(rf"(?:[\[{{]\s*){{{MAX_DEPTH}}}", source):  # where the parser would give up first
        raise UnreadableError(path, too_deep)
    depth = aliases = 0
    try:
        for event in yaml.parse(source, Loader=yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            aliases += isinstance(event, yaml.AliasEvent)
            if depth > MAX_DEPTH or aliases > MAX_ALIASES:
                raise UnreadableError(path, too_deep)
    except yaml.YAMLError:
        return
