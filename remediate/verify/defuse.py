"""A skill's file with its header kept, and nothing left that the client would run."""

import re
import zlib
from contextlib import suppress

from remediate.passes.guard.header_hook import with_hook
from remediate.skills.find import GUARD_FOLDER
from remediate.skills.header import Header, HeaderEditError
from remediate.skills.skill import Skill

# These work on the text, so they hold even where the client reads a header otherwise than we do.
# Each leaves valid YAML valid and broken YAML broken.
_DEFUSED = (
    (r"(?i)hook(?=s)|mcp(?=servers)", "off"),
    (r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})", r"\\_"),  # could spell those keys
    (r"\\(?=[\r\n\x85\u2028\u2029])", r"\\_"),  # could join their halves
    (r"!", "."),  # what the client does not take as a header is a body, where !`cmd` runs
    (r"""@(?=[/~."'])""", "@_"),  # and where @path attaches a file
    (r"(?m)^paths(?=:)", "off-paths"),  # hides the skill until such a file is touched
)


def mark_of(skill: Skill) -> str:
    """The words by which the model knows that this skill has loaded."""
    return f"Skill {zlib.crc32(skill.name.encode(errors='replace')):08x} has loaded."


def defused(skill: Skill, *, keeps_our_hook: bool) -> str:
    if keeps_our_hook:
        # The client loads no hook at all from a header that has hook events under another key.
        with suppress(HeaderEditError):
            text = _stand_in(skill, Header(skill.path, skill.header.without("hooks")))
            return with_hook(Header(skill.path, text), f".claude/{GUARD_FOLDER}")
    return _stand_in(skill, skill.header)


def _stand_in(skill: Skill, header: Header) -> str:
    head = header.text[: header.body_start]
    for pattern, harmless in _DEFUSED:
        head = re.sub(pattern, harmless, head)
    # The first paragraph can serve as a description, which the model sees without loading it.
    return f"{head}\nA stand-in.\n\n{mark_of(skill)}\n"
