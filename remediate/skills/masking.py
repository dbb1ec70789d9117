"""The copy of a body that the Markdown parser gets, since only block structure is wanted.

It has the same length, with inline syntax blanked, which spares most of the parser's events; and as
it is ASCII, the parser's offsets are ours.
"""

import re

_BLANK_INLINE = bytes.maketrans(b"`[]_\\&<!\r\x00\x01", b"xxxxxxxx x`")
_TAG_LINE = re.compile(rb"\n<(/?)([A-Za-z][\w-]+)(?: [^<>\n]*)?>[ \t\r]*(?=\n|\Z)")
# Group 1 is optional so that a comment with no proper end is scanned only once. Our own marker
# stays with its paragraph, even when a formatter gives it a line of its own.
_COMMENT_BLOCK = re.compile(
    rb"\n *<!--(?! remediate:)(?:(?!-->|```).)*+(-->[ \t\r]*(?=\n|\Z))?", re.S
)
_FENCE_LINE = re.compile(rb"\n[ \t]*(`{3,})([^`\n]*)")


def mask(raw: bytes) -> str:
    """Comments become blank lines, and an XML tag on a line of its own becomes a heading."""
    if b"<" in raw:
        raw = _COMMENT_BLOCK.sub(lambda c: re.sub(rb"[^\n]", b" ", c[0]) if c[1] else c[0], raw)
        raw = _TAG_LINE.sub(lambda tag: b"\n# ".ljust(len(tag[0]), b"x"), raw)
    # The backticks of fences hide as byte 1, which the table turns back.
    raw = raw.replace(b"```", b"\1\1\1").replace(b"\1``", b"\1\1\1").replace(b"\1`", b"\1\1")
    return raw.replace(b"**", b"xx").translate(_BLANK_INLINE).decode()


def blank_inner_fences(raw: bytes) -> bytes:
    """Authors nest fences of one length. The model reads them so, but CommonMark does not."""
    blanked = bytearray(raw)
    opened: list[int] = []
    for fence in _FENCE_LINE.finditer(raw):
        length, closes = len(fence[1]), not fence[2].strip()
        if opened and length < opened[0]:
            continue
        if opened and closes:
            opened.pop()
            is_inner = bool(opened)
        else:
            is_inner = bool(opened)
            opened.append(length)
        if is_inner:
            blanked[fence.start(1) : fence.end(1)] = b"x" * length
    return raw if opened else bytes(blanked)
