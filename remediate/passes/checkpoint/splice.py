"""Put paragraphs into a skill's text, keeping every other byte."""

import re

from remediate.passes.checkpoint.placement import Spot
from remediate.passes.wrapping import wrap_width, wrapped
from remediate.skills.outline import Outline
from remediate.skills.skill import Skill


def insert(skill: Skill, insertions: list[tuple[Spot, str]]) -> str:
    """The skill's text with a paragraph at each spot."""
    lines, end = list(skill.outline.lines), skill.header.newline[:-1]
    bom = "\ufeff" * lines[0].startswith("\ufeff")
    lines[0] = lines[0].removeprefix(bom)
    for line in _crowded_ends(skill.outline, [spot for spot, _ in insertions]):
        lines[line - 1] += f"\n{end}"
    width = wrap_width(skill.outline)
    for spot, paragraph in sorted(insertions, key=lambda insertion: -insertion[0].line):
        index, indent = spot.line - 1, " " * (spot.item.indent if spot.item else 0)
        text = f"{end}\n{indent}".join(wrapped(paragraph, width, len(indent)))
        if index == len(lines):  # the file has no final newline, and keeps none
            lines[-1:] = [lines[-1] + end, end, indent + text]
            continue
        if _opens_its_item(spot):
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


def _opens_its_item(spot: Spot) -> bool:
    return spot.item is not None and spot.item.line == spot.line


def _crowded_ends(outline: Outline, spots: list[Spot]) -> set[int]:
    """An item that gains an empty line needs one before the next item too, or Prettier adds it."""
    ends = {item.end for spot in spots if spot.item for item in spot.item.lineage()}
    spaced = {spot.line - 1 for spot in spots if not _opens_its_item(spot)}
    return (ends & {item.line - 1 for item in outline.items}) - spaced
