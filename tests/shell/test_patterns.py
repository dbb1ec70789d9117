import pytest

from remediate.shell.commands import read_commands
from remediate.shell.patterns import matches

TUNNEL = "kubectl delete pod tunnel-*"


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        (TUNNEL, "kubectl delete pod tunnel-1", True),
        (TUNNEL, "sudo /bin/kubectl --context a delete pod tunnel-1 -n b --now", True),
        (TUNNEL, "kubectl delete pod tunnel-1 db", False),
        (TUNNEL, "kubectl delete pod tunnel-1 --now db", False),
        (TUNNEL, "ls | xargs kubectl delete pod tunnel-1", False),
        (TUNNEL, "kubectl delete pod", False),
        (TUNNEL, "helm delete pod tunnel-1", False),
        ("kubectl delete * -n dev", "kubectl -n dev delete pod a", True),
        ("kubectl delete * -n dev", "kubectl delete pod a -n prod", False),
        ("kubectl delete * -n dev", "kubectl delete pod a -n dev -n prod", False),
        ("git push *", "git push", True),
        ("git push -f *", "git push -uf origin a", True),
        ("git push -f *", "git push origin a", False),
        ("docker rm a", "docker rm -f a", True),
        ("docker rm a", "docker rm -f b a", False),
        ("tool wipe", "tool --env prod wipe", True),
        ("tool wipe", "tool list wipe", False),
        ("tool --env prod wipe", "tool wipe --env=prod", True),
        ("tool --env prod wipe", "tool --env dev wipe", False),
        ("tool --force wipe", "tool wipe --force", True),
        ("tool --force wipe", "tool --force", False),
        ("tool wipe --force", "tool --force wipe", True),
        ("./deploy.sh *", "bash -e /repo/deploy.sh prod", True),
        ("python tools/x.py --go", "uv run ./tools/x.py --go", True),
        ("python tools/x.py", "python tools/y.py", False),
        ("deploy.sh", "./undeploy.sh", False),
        ("", "ls", False),
    ],
)
def test_matches(pattern, text, expected):
    assert matches(pattern, read_commands(text)[-1]) is expected
