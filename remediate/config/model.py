"""Settings, as the passes see them. A skill is named by its name, or by a glob of its path."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from remediate.model import KINDS, PASSES, Evidence, PassName, SkillClass, Target


class CommandRule(NamedTuple):
    """One `[[command]]` table."""

    match: str
    verdict: Literal["pass", "ask", "deny"]
    kind: str = "deploy"  # the checkpoint that it earns, where the catalogue does not say


class Suppression(NamedTuple):
    """One `[[suppress]]` table: a pass or a finding that is not wanted for a skill or root."""

    skill: str
    check: str  # a pass's name or a finding's code
    reason: str
    source: Evidence


class Config(NamedTuple):
    """One repository's settings. Its paths and globs are relative to that repository."""

    commands: tuple[CommandRule, ...] = ()
    guard_scope: Literal["skills", "all"] | None = None  # None: the root's own default
    target: Target | None = None  # None: portable if CI runs an Agent Skills validator
    exclude: tuple[str, ...] = ()
    classes: tuple[tuple[str, SkillClass], ...] = ()
    unattended: tuple[str, ...] = ()
    kinds: tuple[str, ...] = KINDS
    language: str | None = None  # None: each skill's own
    templates: Path | None = None  # a folder whose LANGUAGE.toml files override ours, key by key
    suppressions: tuple[Suppression, ...] = ()


class Options(NamedTuple):
    """What one run asks for."""

    passes: tuple[PassName, ...] = PASSES
    splits: Mapping[str, str | None] = {}  # skill -> the step that starts its `-execute` half
    target: Target | None = None
    config: Path | None = None
    declined: frozenset[str] = frozenset()  # ids of decisions that the reviewer turned down
