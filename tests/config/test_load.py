import pytest
from support import write_files

from remediate.config.load import load_config
from remediate.config.model import CommandRule, Config
from remediate.errors import RemediateError
from remediate.model import Evidence, SkillClass

EVERYTHING = '''\
version = 1
target = "portable"
language = "ja"
templates = "texts"
exclude = [
  "vendor/**",  # ] is no end here
]
unattended = ["nightly"]

[classes]
"a.b" = "read-only"

[checkpoint]
kinds = ["push"]

[guard]
scope = "all"

[[command]]
match = """
[[suppress]]"""
verdict = "ask"
kind = "data"

[[suppress]]
skill = "x"
check = "split"
reason = "called by CI"
'''


def load(folder, text, explicit=None):
    return load_config([write_files(folder, {"remediate.toml": text})], explicit)


@pytest.mark.parametrize(
    "save", [str, str.rstrip, lambda t: f"\ufeff{t}", lambda t: t.replace("\n", "\r\n")]
)
def test_every_field(tmp_path, save):
    config = load(write_files(tmp_path, {"texts/ja.toml": ""}), save(EVERYTHING))
    source = Evidence((tmp_path / "remediate.toml").as_posix(), 25, "split: x")
    assert config == Config(
        commands=(CommandRule("[[suppress]]", "ask", "data"),),
        guard_scope="all",
        target="portable",
        exclude=("vendor/**",),
        classes=(("a.b", SkillClass.READ_ONLY),),
        unattended=("nightly",),
        kinds=("push",),
        language="ja",
        templates=tmp_path / "texts",
        suppressions=(("x", "split", "called by CI", source),),
    )


def test_defaults_and_the_nearest_file(tmp_path):
    assert load_config([tmp_path], None) == load(tmp_path, "") == Config()
    write_files(tmp_path, {"sub/remediate.toml": "checkpoint.kinds = []"})
    assert load_config([tmp_path / "sub", tmp_path], None).kinds == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\nexlude = []", ':3: unknown key "exlude"; did you mean "exclude"?'),
        ("[gaurd]", ':1: unknown key "gaurd"; did you mean "guard"?'),
        ("[guard]\n# scop\nscop = 1", ':3: unknown key "scop"; did you mean "scope"?'),
        ("\nguard = { x = 1 }", ':2: unknown key "x"; use one of: scope'),
        ("[guard]\nexclude = []", ':2: unknown key "exclude"; move it above the first table'),
        ('scope = "all"', ':1: unknown key "scope"; put it under [guard]'),
        ("[[command]]\nmatch='a'\n[[command]]\nmach='a'", ':4: unknown key "mach"'),
        ("[[command]]\nmatch='a'\nverdict='denny'", ':3: "command.verdict" cannot be "denny"; did'),
        ("\n[[suppress]]\nskill='a'\ncheck='split'", ':2: [[suppress]] lacks "reason"'),
        ("[command]\nmatch='a'", ':1: "command" must be a list of tables'),
        ("exclude = 'a'", ':1: "exclude" must be a list'),
        ("exclude = [1]", ':1: "exclude" must be text'),
        ("[classes]\nx = 'readonly'", ':2: "classes.x" cannot be "readonly"; did you mean "read-'),
        ("[checkpoint]\nkinds = ['psh']", 'did you mean "push"?'),
        ("version = 2\nnew = 1", "upgrade remediate"),
        ("templates = '.'", "holds no file such as en.toml"),
        ("extends = 'remediate.toml'", "extend each other"),
        ("extends = 'none.toml'", "there is no file"),
        ("\nlanguage = ja", "line 2"),
        ("language = 'ja'".encode("utf-16"), "not UTF-8"),
        pytest.param("#" * 300_000, "over 200 kB", id="huge"),
    ],
)
def test_mistakes(tmp_path, text, message):
    with pytest.raises(RemediateError) as raised:
        load(tmp_path, text)
    assert str(raised.value).startswith(str(tmp_path / "remediate.toml"))
    assert message in str(raised.value)


def test_an_organisations_file_lies_under_the_repositorys(tmp_path):
    organisation = "language = 'ko'\ntarget = 'portable'\nexclude = ['org']"
    write_files(tmp_path, {"org.toml": organisation, "repo/team.toml": "exclude = ['team']"})
    own = "extends = 'team.toml'\nlanguage = 'ja'\nexclude = ['own']"
    config = load(tmp_path / "repo", own, tmp_path / "org.toml")
    assert config == Config(language="ja", target="portable", exclude=("own", "team", "org"))


@pytest.mark.parametrize(
    "line",
    [
        "extends = '../out/en.toml'",
        "extends = 'texts/en.toml'",
        "extends = '.git/x.toml'",
        "templates = '../out'",
        "templates = 'texts'",
    ],
)
def test_a_repository_reads_nothing_outside_itself_unless_trusted(tmp_path, line):
    write_files(tmp_path, {"out/en.toml": "", "repo/texts/.keep": "", "repo/.git/x.toml": ""})
    repo = tmp_path / "repo"
    (repo / "texts/en.toml").symlink_to(tmp_path / "out/en.toml")
    with pytest.raises(RemediateError, match=r"outside the repository; .* pass --config"):
        load(repo, f"{line}\nexclude = ['x']")
    assert load_config([repo], repo / "remediate.toml").exclude == ("x",)


def test_only_the_users_own_root_may_link_its_config(tmp_path, monkeypatch):
    write_files(tmp_path, {"dotfiles/r.toml": "language = 'ja'", "root/.keep": ""})
    (tmp_path / "root/remediate.toml").symlink_to(tmp_path / "dotfiles/r.toml")
    with pytest.raises(RemediateError, match="links to a file outside"):
        load_config([tmp_path / "root"], None)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "root"))
    assert load_config([tmp_path / "root"], None).language == "ja"
