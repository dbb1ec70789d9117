import pytest
from bulk.fleet import SKILLS, work_of
from hypothesis import given
from hypothesis import strategies as st
from support import git

from remediate.bulk.address import without_credentials
from remediate.bulk.forges import forges
from remediate.bulk.sources import Sources, is_in_shard


@pytest.fixture(autouse=True)
def forges_of_this_test():
    forges.cache_clear()


def test_one_repository_by_any_of_its_names(remote):
    app = remote("app", SKILLS)
    git(work_of(app), "remote", "set-url", "origin", "git@github.com:Acme/App.git")
    names = ["https://github.com/acme/app/", "ssh://git@github.com/acme/app", "github:acme/app"]
    found = Sources([*names, str(work_of(app)), str(app), f"file://{app}/"])
    assert ({name: source.url for name, source in found.found.items()}, found.errors) == (
        {"github.com/acme/app": "https://github.com/acme/app.git", str(app): str(app)},
        [],
    )


@pytest.mark.parametrize(
    "text",
    [
        "remotes/a.git\nremotes/b.git\n",
        '\ufeff# Ours\r\n\r\n  remotes/a.git  # the shop\r\n"remotes/b.git"',
        "list.txt\nremotes\n",
    ],
)
def test_a_list_as_people_save_it(text, remote, tmp_path):
    expected = [str(remote(name, SKILLS)) for name in "ab"]
    (tmp_path / "list.txt").write_bytes(text.encode())
    found = Sources([str(tmp_path / "list.txt")])
    assert (list(found.found), found.errors) == (expected, [])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\nacme/app\n", "list.txt:2: acme/app: no such file or folder; give a git URL"),
        (b"ext::sh -c true", "no such file or folder"),
        (b"--upload-pack=true", "no such file or folder"),
        (b"https://me:secret@host:port/a/b", "https://host:port/a/b is not a plain https"),
        (b"https://host/a/b?token=secret", "https://host/a/b is not a plain https"),
        (b"gitea:acme", "set GITEA_URL"),
        (b".", "holds no git repository"),
        ("a".encode("utf-16"), "save the list as UTF-8"),
    ],
)
def test_a_bad_entry_is_named(data, message, tmp_path):
    (tmp_path / "list.txt").write_bytes(data)
    found = Sources([str(tmp_path / "list.txt")])
    assert not found.found and message in found.errors[0]


@given(st.text("abc:/@%", min_size=1), st.sampled_from(["https://", "https://me:", "HTTP://"]))
def test_no_credential_stays_in_a_url(secret, start):
    assert without_credentials(f"{start}{secret}@host/a").lower().endswith("://host/a")
    assert without_credentials("ssh://git:secret@host/a") == "ssh://git@host/a"


@given(st.text(), st.integers(1, 20))
def test_each_repository_is_in_one_shard(name, total):
    assert sum(is_in_shard(name, index, total) for index in range(1, total + 1)) == 1
