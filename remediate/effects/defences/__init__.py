"""What already stands between a skill and each of its risky actions."""

import re
from collections.abc import Iterator
from functools import cached_property

from remediate.effects.defences import other_hooks
from remediate.effects.defences.permissions import covers, is_in_sight
from remediate.effects.defences.pre_approvals import pre_approvals
from remediate.effects.defences.settings import (
    Settings,
    handlers,
    managed_files,
    own_settings,
    user_settings,
    value_at,
)
from remediate.effects.defences.sources import Sources
from remediate.effects.facts import Action, Facts
from remediate.effects.repository import Repository
from remediate.model import Defence, Finding, Layer, Root
from remediate.shell.commands import Command
from remediate.skills.tree import join

_MCP_TOOL = re.compile(r"mcp__[\w-]+")


class Defences:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._sources: dict[Root, Sources] = {}

    def of(self, action: Action, facts: Facts) -> Defence:
        """The strongest layer. Below layer 3, `by` says why there is none."""
        sources = self._sources_of(facts.skill.root)
        if by := next(self._enforced(action, facts, sources), None):
            return Defence(Layer.ENFORCED, by)
        return Defence(action.gate, self._gap(action, facts, sources))

    def skill_findings(self, facts: Facts) -> list[Finding]:
        findings = pre_approvals(facts)
        message = "this runs as the skill loads, before any hook or checkpoint can stop it"
        advice = "Remove the `!`, so that it becomes a step that the model runs."
        lines = dict.fromkeys(action.line for action in facts.actions if action.at_load)
        for line in lines:
            evidence = facts.skill.evidence(line)
            findings.append(Finding("runs-at-load", message, evidence, advice, "high"))
        return findings

    def root_findings(self, root: Root) -> list[Finding]:
        findings = []
        for file in self._sources_of(root).own:
            if file.problem:
                message = f"{file.path} {file.problem}, so nothing in it can be relied on"
                advice = "Fix that file, then run again."
                findings.append(Finding("invalid-settings", message, file.problem_evidence, advice))
            if value_at(file.values, ("permissions", "defaultMode")) == "bypassPermissions":
                message = "the default mode is bypassPermissions, so commands run with no prompt"
                evidence = file.evidence("permissions", "defaultMode")
                advice = "Remove `defaultMode`, or set it to `acceptEdits`."
                findings.append(Finding("bypass-permissions", message, evidence, advice, "high"))
            if file.values.get("disableAllHooks") is True:
                message = "`disableAllHooks` switches off every hook, the guard too"
                evidence = file.evidence("disableAllHooks")
                findings.append(Finding("hooks-disabled", message, evidence, "Remove it.", "high"))
        return findings

    @cached_property
    def _machine(self) -> tuple[list[Settings], Settings]:
        return managed_files(), user_settings()

    def _sources_of(self, root: Root) -> Sources:
        if root not in self._sources:
            own = own_settings(self.repository.tree, root)
            self._sources[root] = Sources(root, own, *self._machine)
        return self._sources[root]

    def _enforced(self, action: Action, facts: Facts, sources: Sources) -> Iterator[str]:
        skill = facts.skill
        for verdict in ("deny", "ask"):
            for file, rule in sources.rules(verdict):
                if _rule_stops(rule, action, facts):
                    yield f"the {verdict} rule `{rule}` in {file.label}"
        command = action.typed
        if command and not action.at_load:
            yield from self._hooks(command, facts, sources)
        disallowed = [] if action.at_load else skill.header.tools("disallowed-tools")
        if rule := next((rule for rule in disallowed if _rule_stops(rule, action, facts)), ""):
            yield f"`{rule}` in disallowed-tools, until the user's next message"
        is_edit = command is None and action.kind in ("write", "agent-config")
        if is_edit and skill.is_locked and not action.at_load:
            yield "`Edit` and `Write` in disallowed-tools, until the user's next message"
        if skill.is_execute_half:
            yield f"only the user can start /{skill.command_name}"

    def _hooks(self, command: Command, facts: Facts, sources: Sources) -> Iterator[str]:
        for file, policy in sources.guards:
            if ruling := policy.rule_on(command, lambda skill: False):
                known = policy.configured(command) is None and ruling.verdict == "deny"
                is_locked = known and facts.skill.is_execute_half
                does = "denies it" if ruling.verdict == "deny" else "asks"
                until = f" until the user types /{facts.skill.command_name}" if is_locked else ""
                place = "" if file in sources.own else f" in {file.label}"
                yield f"the guard{place} {does}{until}"
        tree, skill = self.repository.tree, facts.skill
        places = [
            (f.values, f.tree, [f.folder, join(f.folder, "..")], f.label) for f in sources.hooked
        ]
        if sources.runs_own_hooks and not skill.is_forked:
            folders = [skill.folder, skill.root.path, self.repository.path]
            places.append((skill.header.values, tree, folders, "its header"))
        for values, files, folders, label in places:
            for handler in handlers(values, "PreToolUse"):
                is_theirs = not handler.is_ours and other_hooks.applies_to(handler, "Bash")
                if is_theirs and other_hooks.stops(handler, command, files, folders):
                    yield f"a hook in {label}, going by its text"

    def _gap(self, action: Action, facts: Facts, sources: Sources) -> str:
        command = action.typed
        if command is None:
            is_in_words = action.tool or (action.effect and not action.is_inferred)
            is_here = action.evidence.path == facts.skill.path and not is_in_words
            if is_here and facts.reading.runs_between(action.line, action.line):
                return "the guard has no rule for this command"
            return "it is no shell command, so the guard cannot see it"
        if action.at_load:
            return "it runs as the skill loads, where only a permission rule can stop it"
        if facts.skill.root.kind == "other":
            return "this folder has no place for a hook"
        if not sources.runs_own_hooks:
            return "hooks are switched off in the settings"
        allowed = [(file.label, rule) for file, rule in sources.rules("allow")]
        allowed += [("allowed-tools", rule) for rule in facts.skill.header.tools("allowed-tools")]
        approvals = (
            f"; `{r}` in {label} pre-approves it" for label, r in allowed if covers(r, command)
        )
        return "no hook or permission rule stops it" + next(approvals, "")


def _rule_stops(rule: str, action: Action, facts: Facts) -> bool:
    if command := action.typed:
        line = facts.skill.evidence(action.line) if action.via else action.evidence
        return covers(rule, command) and (rule == "Bash" or is_in_sight(command, line.text))
    server = rule.removesuffix("__*")
    tools = _MCP_TOOL.findall(action.evidence.text)
    return bool(tools) and all(tool == rule or tool.startswith(f"{server}__") for tool in tools)
