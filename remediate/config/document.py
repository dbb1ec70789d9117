"""One TOML file, read so that every complaint about it names a line and a way out."""

import tomllib
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from remediate.errors import RemediateError

MAX_BYTES = 200_000

Key = tuple[str | int, ...]
Choice = TypeVar("Choice", bound=str)


def did_you_mean(word: str, valid: Collection[str]) -> str:
    """The nearest valid word as a question, or all of them if none is near."""
    from difflib import get_close_matches

    near = get_close_matches(word.lower(), valid, n=1)
    return f'did you mean "{near[0]}"?' if near else f"use one of: {', '.join(valid)}"


class Document:
    """A value is asked for by its key, such as `("command", 0, "verdict")`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            if path.stat().st_size > MAX_BYTES:
                raise RemediateError(f"{path}: is over {MAX_BYTES // 1000} kB; shorten it")
            self._text = path.read_text(encoding="utf-8-sig")
            self._values = tomllib.loads(self._text)
        except OSError as error:
            raise RemediateError(f"{path}: {error.strerror}; check the path and rights") from None
        except UnicodeDecodeError:
            raise RemediateError(f"{path}: is not UTF-8; save it as UTF-8") from None
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise RemediateError(f"{path}: is not valid TOML: {error}; correct it") from None

    def get(self, key: Key) -> Any:
        value: Any = self._values
        for part in key:
            if value is not None:
                value = value[part] if isinstance(part, int) else value.get(part)
        return value

    def fail(self, key: Key, message: str) -> NoReturn:
        raise RemediateError(f"{self.path}:{self.line(key)}: {message}")

    def line(self, key: Key) -> int:
        while key and key not in self._lines:
            key = key[:-1]
        return self._lines.get(key, 1)

    def table(self, key: Key) -> list[str]:
        """The names in a table; none if it is absent."""
        return list(self._typed(key, dict, f"a table, under a line [{_name(key)}]") or ())

    def tables(self, key: Key) -> list[Key]:
        form = f"a list of tables, each under a line [[{_name(key)}]]"
        keys = [(*key, index) for index in range(len(self._typed(key, list, form) or ()))]
        for item in keys:
            self._typed(item, dict, form)
        return keys

    def text(self, key: Key) -> str | None:
        value: str | None = self._typed(key, str, "text in quotes")
        if value is not None and (not value.strip() or "\0" in value):
            self.fail(key, f'"{_name(key)}" is blank or holds a NUL; give it a value or remove it')
        return value

    def required(self, key: Key) -> str:
        return self.text(key) or self.fail(key, f'[[{key[0]}]] lacks "{key[-1]}"; add it')

    def texts(self, key: Key) -> tuple[str, ...]:
        values = self._typed(key, list, 'a list, such as ["one", "two"]') or ()
        return tuple(self.required((*key, index)) for index in range(len(values)))

    def choice(self, key: Key, valid: Collection[Choice]) -> Choice | None:
        value = self.text(key)
        found = next((choice for choice in valid if choice == value), None)
        if value is not None and found is None:
            self.fail(key, f'"{_name(key)}" cannot be "{value}"; {did_you_mean(value, valid)}')
        return found

    def _typed(self, key: Key, kind: type, form: str) -> Any:
        value = self.get(key)
        if value is not None and not isinstance(value, kind):
            self.fail(key, f'"{_name(key)}" must be {form}')
        return value

    @cached_property
    def _lines(self) -> dict[Key, int]:
        """tomllib keeps no positions, so each statement is parsed again by itself."""
        lines: dict[Key, int] = {}
        counts: dict[Key, int] = {}
        table: Key = ()
        for number, source, values in _statements(self._text):
            keys = list(_keys(values))
            if source.startswith("["):
                table = keys[-1]
                if source.startswith("[["):
                    counts[table] = counts.get(table, -1) + 1
                    table = (*table, counts[table])
                keys.append(table)
            else:
                keys = [(*table, *key) for key in keys]
            for key in keys:
                lines.setdefault(key, number)
        return lines


def _name(key: Key) -> str:
    return ".".join(part for part in key if isinstance(part, str))


def _keys(values: dict[str, Any]) -> Iterator[Key]:
    for name, value in values.items():
        yield (name,)
        if isinstance(value, dict):
            yield from ((name, *key) for key in _keys(value))


def _statements(text: str) -> Iterator[tuple[int, str, dict[str, Any]]]:
    pending: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        pending.append(line)
        if len(pending) > 1 and not any(end in line for end in ("]", "}", '"""', "'''")):
            continue
        source = "\n".join(pending).lstrip()
        try:
            values = tomllib.loads(source)
        except tomllib.TOMLDecodeError:
            continue
        yield number - len(pending) + 1, source, values
        pending = []
