"""The hook in a skill's header that starts the guard when the project's settings are not loaded.

 hooks:
+  PreToolUse:
+    - matcher: Bash
+      hooks:
+        - type: command
+          command: |
+            ...
"""

import re
import shlex

from remediate.effects.defences.settings import Handler, handlers
from remediate.skills.header import Header, HeaderEditError

_EVENT = re.compile(r"""[ \t]+["']?PreToolUse["']?:[ \t]*(?:#.*)?$""")
_OPEN_KEY = re.compile(r"""["']?hooks["']?:[ \t]*(?:#.*)?$""")
_UNSAFE = "its `hooks` are written in a form that cannot be edited safely"


def script(guard: str) -> list[str]:
    """`guard` is the guard's folder, from the top of the repository."""
    return [
        "# Starts the remediate guard when Claude Code was started in a subdirectory.",
        'top="$CLAUDE_PROJECT_DIR" guard_from=header',
        f'until guard=$top/{shlex.quote(guard)}; [ -f "$guard/guard.sh" ]; do',
        '  if [ -e "$top/.git" ] || [ "$top" = "${top%/*}" ]; then exit 0; fi',
        "  top=${top%/*}",
        "done",
        '[ -O "$guard/guard.sh" ] || exit 0  # never one that another user left in a shared folder',
        '. "$guard/guard.sh"',
    ]


def with_hook(header: Header, guard: str | None) -> str:
    """The file's text with our hook, or without it if `guard` is None. Other hooks stay."""
    ours, others = _split(header)
    wanted = [] if guard is None else ["\n".join(script(guard))]
    if [handler.command.strip() for handler in ours] == wanted:
        return header.text
    lines = header.block("hooks")
    for _ in ours:
        lines = _removed(lines)
    if guard is not None:
        lines = _added(lines, script(guard))
    text = header.with_block("hooks", lines) if lines else header.without("hooks")
    ours_after, others_after = _split(Header(header.path, text))
    if [handler.command.strip() for handler in ours_after] != wanted or others_after != others:
        raise HeaderEditError(_UNSAFE)
    return text


def _split(header: Header) -> tuple[list[Handler], list[object]]:
    """Our hooks, and all else that the key holds."""
    found = list(handlers(header.values, "PreToolUse"))
    hooks = header.values.get("hooks") or {}
    if not isinstance(hooks, dict):
        return [], [hooks]
    others: list[object] = [(h.matcher, h.values) for h in found if not h.is_ours]
    others += [pair for pair in hooks.items() if pair[0] != "PreToolUse"]
    return [handler for handler in found if handler.is_ours], others


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _content(lines: list[str]) -> list[str]:
    return [line for line in lines if line.strip() and not line.lstrip().startswith("#")]


def _added(lines: list[str], code: list[str]) -> list[str]:
    lines = lines or ["hooks:"]
    if not _OPEN_KEY.match(lines[0]):
        raise HeaderEditError(_UNSAFE)
    margin = next(map(_margin, _content(lines[1:])), "  ")
    at = next((n for n, line in enumerate(lines) if _EVENT.match(line)), None)
    if at is None:
        at, lines = 1, [lines[0], f"{margin}PreToolUse:", *lines[1:]]
    items = [line for line in _content(lines[at + 1 :])[:1] if line.lstrip().startswith("-")]
    item = ["- matcher: Bash", "  hooks:", "    - type: command", "      command: |"]
    item += [f"        {line}" for line in code]
    margin = _margin(items[0]) if items else f"{margin}  "
    end = at + 1
    for place, line in enumerate(lines[end:], end):
        if line.startswith((f"{margin}-", f"{margin} ", f"{margin}\t")):
            end = place + 1
        elif _content([line]):
            break
    return [*lines[:end], *(margin + line for line in item), *lines[end:]]


def _removed(lines: list[str]) -> list[str]:
    inside = next((n for n, line in enumerate(lines) if "guard_from=header" in line), 0)
    starts = [n for n in range(inside) if lines[n].lstrip().startswith("- matcher:")]
    if not starts:
        raise HeaderEditError(_UNSAFE)
    start, end = starts[-1], inside
    while end < len(lines) and len(_margin(lines[end])) > len(_margin(lines[start])):
        end += 1
    is_last = not any(line.lstrip().startswith("-") for line in _content(lines[end:])[:1])
    if is_last and _EVENT.match(lines[start - 1]):
        start -= 1
    lines = [*lines[:start], *lines[end:]]
    return lines if _content(lines[1:]) else []
