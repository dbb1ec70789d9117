import os
import shutil
import subprocess

import pytest
from support import PROJECT, SAMPLES, commit_all, git, unavailable, write_files


def pytest_runtest_setup(item):
    if item.get_closest_marker("index") and not os.environ.get("INSTALL_TESTS"):
        unavailable("needs the package index: run `make test INSTALL_TESTS=1`")


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """The work tree as a repository of its own, with the litter that working in one leaves."""
    folder = tmp_path_factory.mktemp("source")
    names = git(PROJECT, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    paths = {name: PROJECT / name for name in names.split("\0")}
    write_files(folder, {name: path.read_bytes() for name, path in paths.items() if path.is_file()})
    litter = ["remediate/__pycache__/model.cpython-311.pyc", "templates/__pycache__/x.pyc"]
    return write_files(commit_all(folder), dict.fromkeys(litter, ""))


@pytest.fixture
def project(tmp_path):
    return commit_all(shutil.copytree(SAMPLES / "project", tmp_path / "project"))


@pytest.fixture(scope="session")
def find_python():
    def find(name):
        path = shutil.which(name)
        # pyenv has a stub on PATH for each version, even one that is not switched on.
        if not path or subprocess.run([path, "-V"], capture_output=True).returncode:
            unavailable(f"no working {name} is on PATH")
        asked = [path, "-c", "import sys; print(sys.executable, end='')"]
        return subprocess.check_output(asked, text=True)

    return find
