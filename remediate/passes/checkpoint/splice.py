"""Put paragraphs into a skill's text, keeping every other byte."""

import re

from remediate.passes.checkpoint.placement import Spot
from remediate.skills.skill import Skill


def insert(skill: Skill, insertions: list[tuple[Spot, str]]) -> str:
    """The skill's text with a paragraph at each spot."""
    lines, end = list(skill.outline.lines), skill.header.newline[:-1]
    bom = "\ufeff" * lines[0].startswith("\ufeff")
    lines[0] = lines[0].removeprefix(bom)
    for spot, text in sorted(insertions, key=lambda insertion: -insertion[0].line):
        index, indent = spot.line - 1, " " * (spot.item.indent if spot.item else 0)
        if index == len(lines):  # the file has no final newline, and keeps none
            lines[-1:] = [lines[-1] + end, end, indent + text]
            continue
        if spot.item and spot.item.line == spot.line:
            marker = re.match(r"\s*\S+[ \t]*", lines[index])
            cut = marker.end() if marker else 0
            lines[index : index + 1] = [
                lines[index][:cut] + text + end,
                end,
                indent + lines[index][cut:],
            ]
            continue
        above = [end] if index and lines[index - 1].strip() else []
        below = [end] if lines[index].strip() else []
        lines[index:index] = [*above, indent + text + end, *below]
    return bom + "\n".join(lines)
