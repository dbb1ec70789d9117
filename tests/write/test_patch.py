import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import write_files

from remediate.errors import RemediateError
from remediate.model import FileChange
from remediate.planning.diff import make_patch
from remediate.write.patch import read_patch

PIECES = [
    "a",
    "b",
    "\n",
    "\n",
    "\n",
    "\r\n",
    "\r",
    "\f",
    "\u2028",
    "\ufeff",
    "確",
    " ",
    "\\",
    "-- ",
]
TEXTS = st.none() | st.lists(st.sampled_from(PIECES), max_size=60).map("".join)
NAMES = [
    "x.md",
    "my skill/a b.md",
    "技能/é.md",
    'q"\\.md',
    "a b/c.md",
    "t\tn\n\x1b.md",
    "\udcff.md",
]
OLD = "".join(f"line {number}\n" for number in range(40))
NEW = OLD.replace("line 3\n", "line 3\nfirst\n").replace("line 30\n", "line 30\nsecond\n")


@settings(max_examples=200)
@given(st.sampled_from(NAMES), TEXTS, TEXTS)
def test_git_and_our_reader_both_get_the_new_text(name, before, after):
    change = FileChange(name, before, after)
    patch = make_patch([change]).encode()
    if before == after:
        assert patch == b""
        return
    with tempfile.TemporaryDirectory() as folder:
        base = write_files(Path(folder).resolve(), {} if before is None else {name: before})
        assert read_patch(patch, base, "p") == (change,)
        subprocess.run(["git", "apply"], cwd=base, input=patch, check=True, capture_output=True)
        path = base / name
        assert (path.read_bytes().decode() if path.exists() else None) == after


def test_far_edits_get_a_hunk_each_and_a_reviewer_may_drop_one(tmp_path):
    head, _, second = make_patch([FileChange("x", OLD, NEW)]).split("@@ -")
    (change,) = read_patch(f"{head}@@ -{second}".encode(), write_files(tmp_path, {"x": OLD}), "p")
    assert change.after == NEW.replace("first\n", "")


@pytest.mark.parametrize(
    "save", [lambda p: f"\ufeff{p}", str.rstrip, lambda p: f"{p}\n\n", lambda p: f"A note\n\n{p}"]
)
def test_a_patch_as_an_editor_saves_it(tmp_path, save):
    change = FileChange("x", OLD, NEW)
    patch = save(make_patch([change])).encode()
    assert read_patch(patch, write_files(tmp_path, {"x": OLD}), "p") == (change,)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda p: p.replace("\n", "\r\n").encode(), "CRLF"),
        (lambda p: p.encode("utf-16"), "not UTF-8"),
        (lambda p: p[:-30].encode(), "damaged"),
        (lambda p: b"hello\n", "not a patch"),
        (lambda p: (p + p).encode(), "twice"),
        (lambda p: p.replace(" line 2\n", " line two\n").encode(), "does not fit"),
        (lambda p: p.replace("index ", "old mode 100644\nindex ").encode(), "not as remediate"),
    ],
)
def test_a_spoilt_patch_is_refused_with_its_cause(tmp_path, spoil, cause):
    patch = spoil(make_patch([FileChange("x", OLD, NEW)]))
    with pytest.raises(RemediateError, match=cause):
        read_patch(patch, write_files(tmp_path, {"x": OLD}), "p")


@pytest.mark.parametrize("before", [OLD, None])
def test_an_edit_outside_every_hunk_is_noticed(tmp_path, before):
    patch = make_patch([FileChange("x", before, NEW)]).encode()
    write_files(tmp_path, {"x": OLD.replace("line 15", "edited")})
    with pytest.raises(RemediateError, match="x has changed since p was made"):
        read_patch(patch, tmp_path, "p")


@pytest.mark.parametrize("name", ["../x", "a/../../x", "/x", ".git/hooks/x", "a/.GIT/x", "link/x"])
def test_a_path_outside_the_base_is_refused(tmp_path, name):
    base = write_files(tmp_path / "base", {"a/keep": ""})
    (base / "link").symlink_to(tmp_path)
    with pytest.raises(RemediateError, match="nothing was written"):
        read_patch(make_patch([FileChange(name, None, "x\n")]).encode(), base, "p")
