"""The texts that go into a user's files, from `templates/`."""

import tomllib
from functools import cache
from importlib import import_module
from pathlib import Path

from remediate.errors import RemediateError

FOLDER = Path(import_module("remediate.templates").__path__[0])


@cache
def load(language: str, folder: Path | None = None) -> dict[str, str]:
    """Texts by dotted key. A file of the same name in `folder` overrides them key by key."""
    texts = _read(FOLDER / f"{language}.toml")
    if folder is None or not (folder / f"{language}.toml").is_file():
        return texts
    path = folder / f"{language}.toml"
    own = _read(path)
    for key, text in own.items():
        if key not in texts:
            raise RemediateError(f"{path}: no text is called `{key}`; see docs/config.md")
        if "AskUserQuestion" in texts[key] and "AskUserQuestion" not in text:
            raise RemediateError(f"{path}: `{key}` must name the AskUserQuestion tool; add it")
    return texts | own


def fill(template: str, **values: str) -> str:
    """Put values in for `[[name]]`. Braces stay as they are: the model fills those in."""
    first, *rest = template.split("[[")
    pieces = (piece.partition("]]") for piece in rest)
    return first + "".join(values.get(name, "") + text for name, _, text in pieces)


def _read(path: Path) -> dict[str, str]:
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
        return {
            f"{table}.{key}": " ".join(text.split("\n"))
            for table, texts in tables.items()
            for key, text in texts.items()
        }
    except (OSError, ValueError, AttributeError) as error:
        raise RemediateError(f"{path}: not tables of texts ({error}); see docs/config.md") from None
