"""The archives, unpacked outside the checkout. `.ci/deployment` runs this on their own requirements alone."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import ExitStack

import httpx
import pytest

from dayone.local.processes import FunctionProcess
from dayone.onboarding.company import EXAMPLE
from dayone.web.handlers import HANDLERS
from tests.support.marks import on_postgres
from tests.support.rig import JOURNEY, ROOT


def run(script, *arguments, **environ):
    command = [sys.executable, ROOT / "deploy" / script, *arguments]
    return subprocess.run(command, env=os.environ | environ, capture_output=True, text=True, check=False)


@pytest.fixture
def company(tmp_path):
    (tmp_path / "deployment" / "mail" / "en").mkdir(parents=True)
    (tmp_path / "deployment" / "mail" / "en" / "welcome.txt").write_text("Our own welcome\n\n{{ link }}")
    (tmp_path / "deployment" / "secrets.env").write_text("DAYONE_API_TOKEN=secret")
    shutil.copytree(EXAMPLE.with_name("example_handbook"), tmp_path / "deployment" / "example_handbook")
    file = tmp_path / "deployment" / "company.toml"
    file.write_text('templates = "mail"\n' + EXAMPLE.read_text().replace("nordlys.example", "nordlys.test"))
    return file


def test_archives_are_reproducible_and_hold_no_secret_or_local_server(tmp_path, company):
    for out in ("one", "two"):
        os.utime(company)
        run("package.py", f"--company={company}", f"--out={tmp_path / out}").check_returncode()
    assert (tmp_path / "one" / "nudge.zip").read_bytes() == (tmp_path / "two" / "nudge.zip").read_bytes()
    names = zipfile.ZipFile(tmp_path / "one" / "nudge.zip").namelist()
    assert {
        "main.py",
        "requirements.txt",
        "company/company.toml",
        "company/example_handbook/pay.nb.md",
    } <= set(names)
    assert [name for name in names if "secrets" in name or "/local/" in name or name.endswith(".pyc")] == []


@on_postgres
def test_each_unpacked_function_answers_and_the_smoke_test_passes(rig, tmp_path, company, request):
    run("package.py", f"--company={company}", f"--out={tmp_path}").check_returncode()
    python, functions = request.config.getoption("functions_python"), {}
    with ExitStack() as running:
        for name in HANDLERS:
            folder = tmp_path / name
            zipfile.ZipFile(tmp_path / f"{name}.zip").extractall(folder)
            deployed = {"K_SERVICE": name, "DAYONE_COMPANY": str(folder / "company" / "company.toml")}
            environ = os.environ | rig.environ | deployed
            functions[name] = FunctionProcess(name, environ, tmp_path / "log", folder / "main.py", python)
            running.callback(functions[name].kill)
        urls = {name: function.__enter__().url for name, function in functions.items()}
        (tmp_path / "urls.json").write_text(json.dumps(urls))

        smoke = run("smoke.py", tmp_path / "urls.json", "--patience=0", **rig.environ)
        assert smoke.returncode == 0, smoke.stderr
        assert (
            run("smoke.py", tmp_path / "urls.json", "--patience=0", DAYONE_API_TOKEN="wrong").returncode == 1
        )
        steps = [rig.send_to(functions[name], name).json()["current_step"] for name in JOURNEY]
        assert steps == ["WELCOME_SENT", "IT_PROVISIONED", "COMPLETED"]
        page = httpx.post(urls["portal"], data={"link": rig.mailed_link()}, follow_redirects=True)
        assert (page.status_code, "Welcome, Ada" in page.text) == (200, True)
        assert httpx.post(urls["nudge"], headers=rig.bearer).json()["failed"] == 0
        assert (
            rig.send_to(functions["hire_changed"], "hire_changed", cancelled=True).json()["outcome"]
            == "applied"
        )
    assert rig.subjects()[0] == "Our own welcome"
