"""Calls of MCP tools, which are known by name only."""

import re
from collections.abc import Iterator

from remediate.effects import limits
from remediate.effects.facts import Action, Standing
from remediate.effects.reading import UNMARKED, Reading
from remediate.effects.standing import standing_at
from remediate.shell import local
from remediate.skills.outline import Block

_FULL_NAME = re.compile(r"\bmcp__[\w-]+__([\w-]+)")
_NAME = r"([a-z]+(?:_[a-z]+)+)"
_QUOTED_NAME = re.compile(rf"(?<=`){_NAME}(?=`)")
_OF_A_SERVICE = re.compile(r"`(?:slack|gmail|jira|linear|notion|discord)_[a-z]+_[a-z_]+`")
_BARE_CALL = re.compile(rf"{_NAME}(?=\()")


def tool_actions(reading: Reading) -> list[Action]:
    """Each tool that acts, up to the first place at which it is called on the main path."""
    actions, live = [], set()
    for block, tool in _mentions(reading):
        prose, kind = reading.prose(block), local.kind_of_tool(tool[1])
        if (
            kind
            and tool[0] not in live
            and prose.is_meant(*tool.span())
            and reading.is_meant(block)
        ):
            line = prose.line(tool.start()) + (block.kind == "fence")
            if standing := standing_at(reading, block, prose.sentence(*tool.span())):
                evidence = reading.document.evidence(line)
                actions.append(Action(kind, evidence, line, standing, tool=tool[0]))
                limits.ACTIONS.check(reading.document.path, len(actions))
                if standing is Standing.LIVE:
                    live.add(tool[0])
    return actions


def _mentions(reading: Reading) -> Iterator[tuple[Block, re.Match[str]]]:
    """A tool's full name; or its own alone, where a step calls it a tool or its fence calls it."""
    text = reading.document.text
    if not ("mcp" in text or _names_a_tool(text)):
        return
    for block in reading.outline.blocks:
        if "mcp__" in block.text:
            yield from ((block, tool) for tool in _FULL_NAME.finditer(reading.prose(block).text))
        elif block.kind == "fence" and block.language in UNMARKED and reading.steps.at(block.line):
            yield from ((block, tool) for tool in [_BARE_CALL.match(block.text)] if tool)
        elif _names_a_tool(block.text) and reading.steps.at(block.line):
            yield from ((block, tool) for tool in _QUOTED_NAME.finditer(reading.prose(block).text))


def _names_a_tool(text: str) -> bool:
    return "` tool" in text or "MCP" in text or _OF_A_SERVICE.search(text) is not None
