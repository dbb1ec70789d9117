"""The values that a plan is made of. Every path is POSIX, and relative to `Plan.base`."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

PassName = Literal["split", "read-only", "checkpoint", "guard"]
PASSES: tuple[PassName, ...] = ("split", "read-only", "checkpoint", "guard")
KINDS = ("push", "device", "write", "agent-config", "data", "deploy", "publish", "delete", "send")
LANGUAGES = ("en", "zh-Hant", "zh-Hans", "ja", "ko")

RootKind = Literal["project", "personal", "plugin", "other"]
Target = Literal["claude", "portable"]
Severity = Literal["note", "warning", "high"]


class Layer(IntEnum):
    """How strongly an action is guarded."""

    NONE = 0
    SENTENCE = 1
    CHECKPOINT = 2
    ENFORCED = 3


class SkillClass(StrEnum):
    READ_ONLY = "read-only"
    KNOWLEDGE = "knowledge"
    LOCAL_WRITE = "local-write"
    DESTRUCTIVE = "destructive"
    UNKNOWN = "unknown"


class Status(StrEnum):
    CHANGED = "changed"
    PROTECTED = "already protected"
    MANUAL = "manual"
    NOTHING = "nothing to do"


class Evidence(NamedTuple):
    """A line, counted from 1, and the words on it that matter. `text` is the skill's: untrusted."""

    path: str
    line: int
    text: str

    @property
    def where(self) -> str:
        return f"{self.path}:{self.line}"


class Root(NamedTuple):
    """The folder that holds `skills/` or `commands/`; `path` is "" for the base itself."""

    kind: RootKind
    path: str
    plugin: str = ""


class FileChange(NamedTuple):
    """One file's whole text, with its BOM and line ends. None means that it does not exist."""

    path: str
    before: str | None
    after: str | None
    copied: bool = False  # one of the guard's own files, the same in every repository


class Commit(NamedTuple):
    """Each change starts from what the commits before it have left."""

    message: str
    changes: tuple[FileChange, ...]


class Decision(NamedTuple):
    """What one pass made of one skill; for the guard, of one root. Its edits go together."""

    pass_name: PassName
    subject: str  # the skill's file, or the root's folder
    status: Status
    reason: str
    evidence: tuple[Evidence, ...] = ()
    advice: str = ""  # manual: what the owner can do
    notice: str = ""  # changed: what the skill's users will notice
    edits: tuple[FileChange, ...] = ()
    severity: Severity = "note"

    @property
    def id(self) -> str:
        return f"{self.pass_name}:{self.subject}"


class Defence(NamedTuple):
    """The strongest thing that guards an action; at a layer below 3, `by` says what is missing."""

    layer: Layer
    by: str


class Risk(NamedTuple):
    """A risky action, with its defence as things stand and with the plan applied."""

    kind: str
    evidence: Evidence
    now: Defence
    after: Defence
    rule: str = ""  # the catalogue rule, if the action is a command that it knows


class Finding(NamedTuple):
    """Something that the owner should know and that no pass changes."""

    code: str  # stable, such as "pre-approved" or "runs-at-load"
    message: str
    evidence: Evidence
    advice: str
    severity: Severity = "warning"


class SkillReport(NamedTuple):
    name: str
    path: str
    root: Root
    skill_class: SkillClass
    class_reason: str
    class_evidence: tuple[Evidence, ...]
    risks: tuple[Risk, ...]
    decisions: tuple[Decision, ...]  # its `-execute` half's too, when this plan creates it
    findings: tuple[Finding, ...]
    unknown_commands: tuple[Evidence, ...]  # wrappers and programs whose effect is not known


class RootReport(NamedTuple):
    root: Root
    decisions: tuple[Decision, ...]
    findings: tuple[Finding, ...]


class Problem(NamedTuple):
    """A file that could not be handled."""

    path: str
    message: str


@dataclass(frozen=True)
class Plan:
    """The findings, and the changes that would harden the skills. Making one writes nothing."""

    base: Path
    skills: tuple[SkillReport, ...]
    roots: tuple[RootReport, ...]
    findings: tuple[Finding, ...]  # about neither one skill nor one root: a stale suppression
    problems: tuple[Problem, ...]

    @cached_property
    def decisions(self) -> tuple[Decision, ...]:
        """Every decision, in the order in which their edits apply."""
        reports: tuple[SkillReport | RootReport, ...] = (*self.skills, *self.roots)
        made = (decision for report in reports for decision in report.decisions)
        return tuple(sorted(made, key=lambda d: (PASSES.index(d.pass_name), d.subject)))

    @cached_property
    def changes(self) -> tuple[FileChange, ...]:
        """What all passes together do to each file, by path."""
        return self.changes_by(*PASSES)

    def changes_by(self, *passes: PassName) -> tuple[FileChange, ...]:
        """What consecutive passes do to each file, starting from the result of those before."""
        net: dict[str, FileChange] = {}
        for decision in self.decisions:
            if decision.pass_name in passes:
                for edit in decision.edits:
                    net[edit.path] = edit._replace(before=net.get(edit.path, edit).before)
        return tuple(net[path] for path in sorted(net) if net[path].before != net[path].after)
