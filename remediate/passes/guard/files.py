"""The files of the guard that are the same in every root."""

from functools import cache
from pathlib import Path

from remediate import texts
from remediate.shell.entries import TOPICS

_TEMPLATES = {
    "guard.sh": "guard.sh",
    "README.md": "README.md",
    ".gitattributes": "attributes.txt",
    ".prettierrc": "prettier.txt",
}


@cache
def copied_files() -> dict[str, str]:
    """Each one's text, by its path in the guard's folder."""
    package = Path(__file__).parents[2]
    sources = {name: texts.FOLDER / "guard" / source for name, source in _TEMPLATES.items()}
    modules = [*package.glob("hook/*.py"), *package.glob("shell/*.py")]
    for path in [*modules, *(package / f"shell/rules/{topic}.txt" for topic in TOPICS)]:
        if path.stem != "local":
            sources[path.relative_to(package).as_posix()] = path
    unlinted = (texts.FOLDER / "guard/unlinted.txt").read_text("utf-8")
    return {
        name: unlinted * name.endswith(".py") + sources[name].read_text("utf-8")
        for name in sorted(sources)
    }
