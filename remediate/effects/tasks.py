"""The shell text behind `make x`, `just x` and `npm run x`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from remediate.skills import json_file

FILES = {
    "make": ("GNUmakefile", "Makefile", "makefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("package.json",)),
}


class Recipe(NamedTuple):
    line: int
    text: str


def recipes(file: str, text: str, task: str) -> list[Recipe]:
    """What the task runs, with the tasks that it depends on. Empty if the file lacks it."""
    return list(_scripts(text, task) if file.endswith(".json") else _rules(text, task))


def _scripts(text: str, task: str) -> Iterator[Recipe]:
    try:
        package = json_file.load(text)
    except ValueError:
        return
    scripts = package.get("scripts") if isinstance(package, dict) else None
    if isinstance(scripts, dict) and task in scripts:
        for name in (f"pre{task}", task, f"post{task}"):
            if isinstance(scripts.get(name), str):
                yield Recipe(json_file.line_of(text, ("scripts", name)), scripts[name])


def _rules(text: str, task: str) -> Iterator[Recipe]:
    wanted = [task]
    for name in wanted:
        head = rf"^@?(?:[\w.-]+ +)*{re.escape(name)}(?: [^:\n]*)?::?(?!=)([^#\n]*).*\n"
        if rule := re.search(head + r"((?:[ \t].*\n?|\r?\n)*)", text, re.M):
            wanted += [need for need in dict.fromkeys(rule[1].split()) if need not in wanted]
            body = re.sub(r"(?m)^[ \t]+[@+-]*", "", rule[2]).replace("$(MAKE)", "make")
            yield Recipe(text.count("\n", 0, rule.start(2)) + 1, body.replace("$$", "$"))
