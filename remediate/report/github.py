"""`audit --format github`: workflow commands, which GitHub shows beside the lines."""

from remediate.model import Plan
from remediate.report.alerts import Alert
from remediate.report.words import inert, sentences

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def render_github(plan: Plan, new: list[Alert]) -> str:
    """Only what is new: GitHub shows few annotations for each step."""
    lines = [_annotation("error", p.path, 1, "remediate", p.message) for p in plan.problems]
    for alert in new:
        path, line, _ = alert.evidence
        title = f"remediate {alert.check}: {alert.name}"
        message = sentences((alert.message, alert.advice))
        lines.append(_annotation(_COMMANDS[alert.level], path, line, title, message))
    return "".join(lines)


def _annotation(command: str, path: str, line: int, title: str, message: str) -> str:
    properties = f"file={_property(path)},line={line},title={_property(title)}"
    return f"::{command} {properties}::{_data(message)}\n"


def _data(text: str) -> str:
    return inert(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
