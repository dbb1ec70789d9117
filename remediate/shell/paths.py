"""How bad it is to lose all that is under a path."""

from .arguments import fits


def path_class(path: str, folder: str) -> str:
    """One of "vital", "kept" and "scratch". `folder` is where a `cd` led, or ""."""
    alone = _class_of(path)
    if not folder or not path or path.startswith(("/", "~", "$")):
        return alone
    whole = _class_of(f"{folder}/{path}")
    # In a project, a relative path is the same everyday work with or without the `cd`.
    return alone if whole == "kept" and _class_of(folder) != "vital" else whole


def _class_of(path: str) -> str:
    parts = _parts(path)
    path = "/".join(parts) + "/" if parts else "./" if path else ""
    if fits("@scratch-places", path):
        return "scratch"
    if fits("@vital-paths", path):
        return "vital"
    if not fits("@kept-paths", path) or any(fits("@scratch-names", part) for part in parts):
        return "scratch"
    return "vital" if path[0] == "/" and len(parts) == 2 else "kept"


def _parts(path: str) -> list[str]:
    """The path's folders, without `.`, `..` or a bare `*`, and with `~` for any home folder."""
    start, *rest = path.split("/")
    if fits("$HOME|${HOME}|${HOME:*}|~*", start):
        start = "~"
    parts = [""] if path.startswith("/") else []
    for part in rest if start in ("$PWD", "${PWD}", "$(pwd)") else [start, *rest]:
        if part == ".." and parts and parts[-1] not in ("..", "~", ""):
            parts.pop()
        elif part not in ("", ".", "*", ".*"):
            parts.append(part)
    if parts[:2] in (["", "home"], ["", "Users"]) and len(parts) > 2:
        parts[:3] = ["~"]
    elif parts[:2] == ["", "root"]:
        parts[:2] = ["~"]
    return parts
