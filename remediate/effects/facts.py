"""What is known about one skill."""

from enum import StrEnum
from typing import NamedTuple

from remediate.effects.reading import Reading
from remediate.model import Evidence, Layer, SkillClass
from remediate.shell.commands import Command
from remediate.skills.skill import Skill

INFERRED = "job"
RERUN = "rerun"  # the real run of a previewed command, which the text does not spell out


class Standing(StrEnum):
    """How surely the skill tells the model to carry an action out."""

    LIVE = "live"  # a step of its procedure
    ASIDE = "aside"  # off the main path: rollback, troubleshooting, set-up and tear-down
    REFERENCE = "reference"  # an entry in a handbook, which the model may well run


class Action(NamedTuple):
    """Something outward or hard to undo. Warnings and bad examples are never actions."""

    kind: str
    evidence: Evidence  # where it is written: the skill, a linked file, a script or a Makefile
    line: int  # the line of the skill's own file that leads to it
    standing: Standing
    command: Command | None = None  # None for prose, an MCP tool or a library call
    rule: str = ""  # the id of the catalogue rule or config pattern that matched `command`
    verdict: str = ""  # that rule's "ask" or "deny"
    via: Command | None = None  # the script or task that the model types, if it hides the action
    at_load: bool = False  # in a !`cmd`, which runs before the model is called
    subject: str = ""  # what a question should name, such as the path that is written
    gate: Layer = Layer.NONE  # the confirmation that the skill's text has for it: 0, 1 or 2
    gate_line: int = 0  # where that confirmation is written
    tool: str = ""  # the MCP tool that is called
    effect: str = ""  # for an instruction in words, its effect in the lexicon

    @property
    def typed(self) -> Command | None:
        """The command as the model types it, which is all that a hook or a rule sees."""
        return self.via or self.command

    @property
    def is_inferred(self) -> bool:
        """Whether only the skill's name and a step's title or everyday command tell of it."""
        return self.effect == INFERRED

    @property
    def is_live_step(self) -> bool:
        """Whether the model carries it out on the main path, so that a question can come first."""
        return self.standing is Standing.LIVE and not self.at_load


class Edit(NamedTuple):
    line: int  # of the skill's own file
    evidence: Evidence
    is_certain: bool = True  # False for a bare verb such as "fix", which may be advice


class Facts(NamedTuple):
    skill: Skill
    skill_class: SkillClass
    class_reason: str
    class_evidence: tuple[Evidence, ...]
    actions: tuple[Action, ...]  # in the order of the skill's text
    unknown_commands: tuple[Evidence, ...]
    reading: Reading
    edits: tuple[Edit, ...]  # what changes lasting files on this machine, in order
    job: tuple[str, ...]  # the kinds of action that it is named for
