"""Small files of lines in the user's state folder. `os` is imported late: it slows the start."""

MOST_BYTES = 256_000  # of a file, which then becomes NAME.1


def add(path: str, line: str) -> bool:
    """Returns whether the line was stored. A full or read-only disk must not stop the guard."""
    try:
        try:
            size = _append(path, line)
        except FileNotFoundError:
            import os

            os.makedirs(os.path.dirname(path), exist_ok=True)
            size = _append(path, line)
        if size > MOST_BYTES:
            import os

            os.replace(path, f"{path}.1")
    except OSError:
        return False
    return True


def has(path: str, ending: str) -> bool:
    """Whether one of the file's lines ends with this text."""
    try:
        with open(path, "rb") as file:
            return _encode(ending) in file.read()
    except OSError:
        return False


def _append(path: str, line: str) -> int:
    with open(path, "ab") as file:
        file.write(_encode(line))
        return file.tell()


def _encode(line: str) -> bytes:
    return line.encode(errors="replace") + b"\n" if line else b""
