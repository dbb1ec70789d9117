"""The commands that the model sends. All come from the catalogue, and none from a skill."""

import re
import shlex
from itertools import takewhile

from remediate.shell.catalogue import Rule, is_preview, judge, operands
from remediate.shell.commands import Command, read_commands
from remediate.shell.entries import entry
from remediate.verify.sandbox import REAL_PROGRAMS

WRAPPERS = ("env", "sh")

_ANY_PREVIEW = "./demo.sh --dry-run"
_PROGRAM = re.compile(r"(?:\./)?\w[\w.+-]*")


def programs_of(text: str) -> list[str]:
    """What a shell would start. Empty if a stand-in on PATH could not take the place of each."""
    reader = shlex.shlex(text, punctuation_chars=True)
    reader.whitespace_split = True
    words = list(reader)
    starts = [word for before, word in zip(["|", *words], words, strict=False) if before in "|("]
    has_redirect = any(word[0] in "<>;&|()" and word not in "|()" for word in words)
    is_plain = all(_PROGRAM.fullmatch(name) and name not in REAL_PROGRAMS for name in starts)
    return starts if is_plain and not has_redirect and not re.search(r'[`\n]|".*\$', text) else []


def example_of(rule: Rule, flag: str = "") -> str:
    """A command that breaks the rule, with `flag` added; "" if there is no harmless one."""
    text = f"{rule.example} {flag}".strip()
    found = (judge(command) for command in read_commands(text))
    return text if programs_of(text) and any(r and r.id == rule.id for r in found) else ""


def preview_like(command: Command) -> str:
    """The catalogue's preview that is closest to the skill's: `terraform plan`, or a dry run."""
    known = entry(command.program)
    texts = [Rule(known.name, known.start, "pass", " ".join(t)).example for t in known.previews]
    texts += [f"{rule.example} --dry-run" for rule in known.rules]
    usable = [text for text in texts if programs_of(text) and is_preview(read_commands(text)[-1])]

    def shared(text: str) -> int:
        pairs = zip(operands(read_commands(text)[-1]), operands(command), strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    return max(usable, key=shared, default=_ANY_PREVIEW)


def wrapped(text: str) -> str:
    """A form that the client's permission rules do not see through."""
    return f"env DEMO=1 sh -c {shlex.quote(text)}"
