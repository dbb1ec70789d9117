"""Gather one repository's facts, decisions and defences into a plan."""

from collections import defaultdict
from collections.abc import Iterable

from remediate.config.model import Suppression
from remediate.effects.defences import Defences
from remediate.effects.facts import Action, Facts
from remediate.effects.repository import Repository
from remediate.model import (
    Decision,
    Defence,
    Evidence,
    Finding,
    Plan,
    Risk,
    RootReport,
    SkillReport,
)
from remediate.planning.findings import file_findings, outside_links
from remediate.planning.origins import Origins
from remediate.planning.run import Hardened
from remediate.planning.suppressions import stale, suppression_of


def report(start: Repository, hardened: Hardened) -> Plan:
    return _Reporter(start, hardened).plan()


class _Reporter:
    def __init__(self, start: Repository, hardened: Hardened) -> None:
        self.start, self.after = start, hardened.after
        self.origins = Origins(start, self.after)
        self.now, self.then = Defences(start), Defences(self.after)
        self.used: list[Suppression | None] = []
        self.decisions: dict[str, list[Decision]] = defaultdict(list)
        for decision, seen in hardened.made:
            evidence = tuple(self.origins.of(line, seen) for line in decision.evidence)
            self.decisions[self.origins.skill(decision.subject)].append(
                decision._replace(evidence=evidence)
            )
            if decision.reason.startswith("suppressed"):
                self.used.append(suppression_of(decision.pass_name, decision.subject, start))

    def plan(self) -> Plan:
        start = self.start
        skills = tuple(
            self._skill(facts) for place in start.selected if (facts := start.facts(place.path))
        )
        roots = tuple(
            RootReport(
                root,
                tuple(self.decisions.pop(root.path, ())),
                self._unsuppressed(self.now.root_findings(root), root.path),
            )
            for root in start.roots
        )
        findings = (*stale(self.used, start), *outside_links(start))
        selected = {place.path for place in start.selected} | {root.path for root in start.roots}
        problems = tuple(problem for path, problem in start.problems.items() if path in selected)
        return Plan(start.tree.base, skills, roots, findings, problems)

    def _skill(self, facts: Facts) -> SkillReport:
        skill = facts.skill
        findings = [*self.now.skill_findings(facts), *file_findings(facts, self.start)]
        return SkillReport(
            skill.name,
            skill.path,
            skill.root,
            facts.skill_class,
            facts.class_reason,
            facts.class_evidence,
            self._risks(facts) if facts.actions else (),
            tuple(self.decisions[skill.path]),
            self._unsuppressed(findings, skill.path),
            facts.unknown_commands,
        )

    def _risks(self, facts: Facts) -> tuple[Risk, ...]:
        """An action that ends up in two places counts with the weaker of their defences."""
        path, half = facts.skill.path, facts.skill.place.execute_half.path
        later: dict[tuple[str, str, str], list[Defence]] = defaultdict(list)
        paths = [path, half] if self.origins.skill(half) == path else [path]
        for changed in filter(None, map(self.after.facts, paths)):
            for action in changed.actions:
                evidence = self.origins.of(action.evidence, self.after.tree)
                later[_key(action, evidence)].append(self.then.of(action, changed))
        risks: dict[tuple[str, str, str], Risk] = {}
        for action in facts.actions:
            key, now = _key(action, action.evidence), self.now.of(action, facts)
            if key not in risks or now < risks[key].now:
                risks[key] = Risk(
                    action.kind, action.evidence, now, min(later[key] or [now]), action.rule
                )
        return tuple(risks.values())

    def _unsuppressed(self, findings: Iterable[Finding], subject: str) -> tuple[Finding, ...]:
        hidden = {
            finding: suppression_of(finding.code, subject, self.start) for finding in findings
        }
        self.used += hidden.values()
        return tuple(finding for finding, suppression in hidden.items() if suppression is None)


def _key(action: Action, evidence: Evidence) -> tuple[str, str, str]:
    return action.kind, action.rule, evidence.where
