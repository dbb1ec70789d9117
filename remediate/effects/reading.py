"""What one Markdown file tells the model to run and to do."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from remediate.effects import limits
from remediate.effects.effect import rule_for
from remediate.effects.lexicon import lexicon_for
from remediate.effects.prose import Prose, question_in
from remediate.effects.steps import Role, Steps
from remediate.shell import local
from remediate.shell.commands import Command, read_commands
from remediate.skills.outline import Block
from remediate.skills.skill import Document

_SHELLS = {"bash", "sh", "shell", "zsh", "console", "fish", "powershell", "pwsh", "terminal", "!"}
UNMARKED = {"", "text", "txt", "plaintext"}
_PROGRAM = re.compile(r"[ \t]*(?:\$ )?(?:\w+=\S* )*([\w./\\$~{}\"'<>-]+)")
_SCRIPT = re.compile(r"[\w}][/\\][\w.-]+\.(?:sh|py|[cm]?js|ts|rb|ps1)\b|^\.[/\\]\w")
_WINDOWS_PATH = re.compile(r"\\[\w\\.-]{1,200}\.(?:ps1|bat|cmd|py|exe)\b")
_CLI = re.compile(r"[a-z][\w-]* (?:[+a-z][\w:-]* ){1,3}--?[a-z]")
_COMMENT = re.compile(r"(?m)^[ \t]*#[ \t]*(.*)")
_BANG = re.compile(r"(?m)^!(?=[a-z]+ )")  # with no backticks it is the model that runs it
_TOOL_CALL = re.compile(r"""Bash\(["']?(.*?)["']?\)$""")


class Run(NamedTuple):
    """A command that the text means to be run."""

    command: Command
    block: Block
    line: int
    sentence: str = ""  # lower case; "" in a fence
    at_load: bool = False


class Order(NamedTuple):
    """An instruction in words."""

    effect: str
    block: Block
    line: int
    sentence: str  # lower case
    words: str  # as written, from the verb to the end of its sentence
    start: int  # where the verb stands in the block's prose


class Reading:
    def __init__(self, document: Document) -> None:
        self.document, self.outline = document, document.outline
        self.lexicon = lexicon_for(document.text)
        self.steps = Steps(self.outline, self.lexicon)
        self._prose: dict[Block, Prose] = {}
        self._statements = 0

    def prose(self, block: Block) -> Prose:
        if block not in self._prose:
            self._prose[block] = Prose(block, self.lexicon)
        return self._prose[block]

    def forget(self) -> None:
        """Let go of what is large, and can be worked out again."""
        self._prose.clear()
        vars(self).pop("text", None)

    @cached_property
    def text(self) -> str:
        """The author's body, in lower case."""
        return "\n".join([block.text for block in self.outline.blocks]).lower()

    @cached_property
    def runs(self) -> list[Run]:
        runs: list[Run] = []
        for block in self.outline.blocks:
            is_code = _BANG.match(block.text) or (block.is_indented and _is_command(block.text))
            if block.kind == "fence" or is_code:
                runs += self._in_fence(block)
            elif "`" in block.text and block.kind != "heading":
                runs += self._inline(block)
            elif block.item and block.item.number and block.line == block.end:
                runs += self._unquoted(block)
        return runs

    @cached_property
    def previewed(self) -> set[str]:
        """The programs for which the text has a dry run or a plan."""
        return {run.command.program for run in self.runs if local.looks_like_preview(run.command)}

    @cached_property
    def switched(self) -> set[str]:
        """The scripts that the text also runs with a flag such as `--apply`."""
        commands = (run.command for run in self.runs)
        return {c.script for c in commands if c.script and local.is_switched_on(c)}

    def mentions(self) -> Iterator[Run]:
        """The inline commands that nothing disowns, whether or not a verb says to run them."""
        for block in self.outline.blocks:
            if block.kind == "paragraph" and "`" in block.text:
                yield from self._inline(block, needs_a_verb=False)

    def runs_between(self, first: int, last: int) -> list[Run]:
        start = bisect_left(self.runs, first, key=lambda run: run.block.end)
        end = bisect_right(self.runs, last, key=lambda run: run.block.line)
        return [run for run in self.runs[start:end] if first <= run.line <= last]

    @cached_property
    def orders(self) -> list[Order]:
        orders = []
        for block in self.outline.blocks:
            if block.kind == "fence":
                continue
            prose = self.prose(block)
            for effect, start, end in self.lexicon.instructions(prose.low):
                self._count(1)
                is_code = prose.bare[start:end] != prose.low[start:end]
                if not is_code and prose.is_meant(start, end) and self.is_meant(block):
                    words = prose.text[start : prose.bounds(start, end)[1]]
                    sentence = prose.sentence(start, end)
                    orders.append(Order(effect, block, prose.line(start), sentence, words, start))
        return orders

    def is_meant(self, block: Block) -> bool:
        """Whether nothing above the block marks it as an example, a prohibition or advice."""
        if self.steps.role(block.section) is Role.INERT:
            return False
        leads = [self.prose(lead) for lead in self.leads(block)]
        is_shown = block.item and block.kind == "paragraph"
        return not any(p.disowns_what_follows or (is_shown and p.shows_what_follows) for p in leads)

    def leads(self, block: Block) -> Iterator[Block]:
        """The lines that introduce a block, nearest first."""
        if block.kind == "row" and block.top != block.line:
            yield self.outline.block_at(block.top)
        is_code = block.kind == "fence" or block.is_indented
        own = self.paragraph_above(block.line, block) if is_code else None
        if own:
            yield own
        for item in block.item.lineage() if block.item else ():
            is_replaced = own is not None and own.item is item and own.ends_in_colon
            lead = None if is_replaced else item.lead
            if lead and lead is not block and lead.kind == "paragraph":
                yield lead
            above = self.paragraph_above(item.list_line, block) if item.parent is None else None
            if above and above.ends_in_colon:
                yield above

    def question_at(self, block: Block) -> str:
        """The question that a block quotes, or that it introduces; or ""."""
        following = self.outline.blocks[block.index + 1 : block.index + 2]
        introduced = (b for b in following if block.ends_in_colon and b.kind == "paragraph")
        return next(filter(None, (question_in(b.text) for b in (block, *introduced))), "")

    def paragraph_above(self, line: int, block: Block) -> Block | None:
        above = self.outline.block_at(line - 1)
        is_beside = above.section is block.section and above.end < line
        in_place = above.item is block.item or above.item is None or block.item is None
        return above if above.kind == "paragraph" and is_beside and in_place else None

    def _count(self, statements: int) -> None:
        """Refuse the file once it has said more than can be weighed in a few seconds."""
        self._statements += statements
        limits.STATEMENTS.check(self.document.path, self._statements)

    def _in_fence(self, block: Block) -> list[Run]:
        text, at_load = block.text, block.language == "!"
        first = block.line + (block.kind == "fence")
        if block.language in UNMARKED:
            text = "\n".join(_command_lines(_BANG.sub("", text)))
        elif block.language not in _SHELLS:
            return []
        if not text.strip() or not (at_load or self.is_meant(block)):
            return []
        commands = _commands(text)
        self._count(len(commands))
        disowned = self._disowned_lines(text) if "#" in text and not at_load else set()
        return [
            Run(command, block, min(first + command.line, block.end), "", at_load)
            for command in commands
            if command.line not in disowned
        ]

    def _disowned_lines(self, text: str) -> set[int]:
        """The lines from a comment such as "# Bad:" to the next comment or empty line."""
        lines: set[int] = set()
        is_disowned = False
        for number, line in enumerate(text.split("\n")):
            if comment := _COMMENT.match(line):
                words = comment[1].lower()
                is_disowned = bool(
                    self.lexicon.match("forbid", words) or self.lexicon.match("example", words)
                )
            elif is_disowned := is_disowned and bool(line.strip()):
                lines.add(number)
        return lines

    def _unquoted(self, block: Block) -> list[Run]:
        """A step that is "Run:" and a command of the catalogue's, with no backticks."""
        verb = self.lexicon.match("bare_command", block.text.lower())
        code = block.text[verb.end() :] if verb else ""
        if not (code and _is_command(code) and self.is_meant(block)):
            return []
        self._count(1)
        return [
            Run(c, block, block.line, block.text.lower()) for c in _commands(code) if rule_for(c)
        ]

    def _inline(self, block: Block, *, needs_a_verb: bool = True) -> Iterator[Run]:
        prose = self.prose(block)
        is_step = bool(block.item and block.item.number and self.steps.at(block.line))
        for span in prose.spans():
            code, (start, end) = span[2].strip(), span.span()
            has_bang = prose.text[start - 1 : start] == "!"
            at_load = has_bang and prose.text[start - 2 : start - 1] in ("", " ")
            if code.startswith("Bash(") and (call := _TOOL_CALL.match(code)):
                code = call[1]
            if not at_load and not _is_command(code):
                continue
            self._count(1 if needs_a_verb else 0)  # a mention was counted as a possible run
            is_risky_step = is_step and any(map(rule_for, _commands(code)))
            is_run = prose.is_run(start, end, is_likely=is_risky_step or not needs_a_verb)
            if at_load or (is_run and prose.is_meant(start, end) and self.is_meant(block)):
                sentence = prose.sentence(start, end)
                for command in _commands(code):
                    yield Run(command, block, prose.line(start), sentence, at_load)


@lru_cache(maxsize=512)
def _commands(text: str) -> list[Command]:
    return read_commands(
        _WINDOWS_PATH.sub(lambda path: path[0].replace("\\", "/"), text), placeholders=True
    )


@lru_cache(maxsize=4096)
def _is_command(code: str) -> bool:
    """Whether code that is not marked as shell starts like a command."""
    start = _PROGRAM.match(code)
    if start is None:
        return False
    program = start[1].rpartition("/")[2].removesuffix(".exe")
    if " " in code.strip() and (local.is_known(program) or _CLI.match(code)):
        return True
    return _SCRIPT.search(start[1]) is not None


def _command_lines(text: str) -> Iterator[str]:
    """An unmarked fence is shell if it opens with a command; else only its prompts' lines are."""
    lines = text.split("\n")
    first = next((line for line in lines if line.strip() and not _COMMENT.match(line)), "")
    is_shell = _is_command(first)
    return (line if is_shell or line.startswith("$ ") else "" for line in lines)
