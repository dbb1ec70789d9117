"""Commits of exactly a plan's bytes, sealed so that any later run knows them for its own.

`write.commits` starts from checked-out files and lets git convert them. These plans start from
stored bytes, so nothing may be converted, and no filter may run.
"""

import os
import re
from collections.abc import Collection, Sequence

from remediate.bulk.record import Record
from remediate.bulk.remote import Clone
from remediate.bulk.snapshot import EXECUTABLE
from remediate.bulk.stored import digest
from remediate.model import Commit

_TRAILER = "Remediate-Seal"
_SEALED = re.compile(
    rf"tree (\w+)\nparent (\w+)\nauthor .*?\n\n(.*)\n{_TRAILER}: (\w+)-(\w+)\s*", re.S
)


def make_sealed_commits(clone: Clone, record: Record, commits: Sequence[Commit]) -> str:
    """The last one's id. Its seal covers its files, its message and every commit below it."""
    signs = clone.git("config", "--type=bool", "commit.gpgSign", ok=(0, 1)) == "true"
    parent = record.base
    for commit, tree in zip(commits, _trees(clone, record, commits), strict=True):
        message = commit.message
        if commit is commits[-1]:
            seal = digest(tree, parent, message, record.patch)
            message += f"\n{_TRAILER}: {record.patch}-{seal}\n"
        args = ("-p", parent, *(["-S"] if signs else []), tree)
        parent = clone.git("commit-tree", *args, stdin=message.encode())
    return parent


def sealed_patch(commit_text: str) -> str | None:
    """The patch of a branch that ends in this commit; None if anyone added, amended or rebased."""
    found = _SEALED.fullmatch(commit_text)
    return found[4] if found and digest(*found.groups()[:4]) == found[5] else None


def _trees(clone: Clone, record: Record, commits: Sequence[Commit]) -> list[str]:
    """One process stores every file. Its own commits only carry the trees, and get no ref."""
    script = [b"feature done\nreset refs/trees\nfrom %b\n" % record.base.encode()]
    for mark, commit in enumerate(commits, 1):
        script.append(b"commit refs/trees\nmark :%d\ncommitter <> 0 +0000\ndata 0\n" % mark)
        script += (_command(e.path, e.after, record.executables) for e in commit.changes)
        script.append(b'\nls :%d ""\n' % mark)
    script.append(b"reset refs/trees\n\ndone\n")
    listed = clone.git("fast-import", "--quiet", stdin=b"".join(script))
    return [line.split()[2] for line in listed.split("\n")]


def _command(path: str, text: str | None, executables: Collection[str]) -> bytes:
    name = b'"%b"' % b"".join(b"\\%03o" % byte for byte in os.fsencode(path))
    if text is None:
        return b"D %b\n" % name
    mode, data = EXECUTABLE if path in executables else "100644", text.encode()
    return b"M %b inline %b\ndata %d\n%b\n" % (mode.encode(), name, len(data), data)
