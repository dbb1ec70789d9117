"""The Markdown files that a skill sends the model to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from remediate.effects.commands import Follower
from remediate.effects.reading import Reading
from remediate.effects.steps import MAIN_PATH, Role

_LINK = re.compile(r"(?<![\w./${}~:-])[\w./${}~-]+\.md\b")
_OTHER_INSTRUCTIONS = ("skill.md", "readme.md", "claude.md", "agents.md", "changelog.md")


class Link(NamedTuple):
    path: str
    line: int
    is_followed: bool  # its instructions are part of a step, not background reading


def links(reading: Reading, follower: Follower) -> Iterator[Link]:
    seen = {reading.document.path}
    for block in reading.outline.blocks:
        if ".md" not in block.text or block.kind == "fence":
            continue
        role = reading.steps.role(block.section)
        if role not in MAIN_PATH:
            continue
        prose = reading.prose(block)
        for found in _LINK.finditer(prose.text):
            is_other = found[0].lower().endswith(_OTHER_INSTRUCTIONS)
            path = None if is_other else follower.find(found[0])
            if path and path not in seen:
                seen.add(path)
                is_step = role is Role.FLOW or reading.steps.at(block.line) is not None
                is_placed = is_step or not reading.steps.all
                is_order = reading.lexicon.has("follow", prose.sentence(*found.span()))
                is_followed = is_placed and (is_order or block.is_numbered_row)
                yield Link(path, prose.line(found.start()), is_followed)
