"""deploy/bootstrap, with stand-ins for the programs that it runs."""

import os
import re
import shutil
import subprocess

import pytest

from tests.support.rig import ROOT

PROGRAMS = {
    "gcloud": """case "$*" in
        "secrets versions add "*) cat > "stored/$4" ;;
        "secrets versions access "*) cat "stored/${6#--secret=}" ;;
        "secrets list "*) ls stored ;;
    esac""",
    "terraform": """if [ "$2" = apply ] && [ "$(grep -c ' apply ' terraform.log)" -le "$FAILURES" ]; then
        echo "$ERROR" >&2; exit 1
    fi""",
    "sleep": "",
}
TOO_SOON = "Error: Error, failed to insert user dayone-runtime@acme.iam into instance dayone"


@pytest.fixture
def bootstrap(tmp_path):
    shutil.copytree(ROOT / "deploy", tmp_path / "deploy")
    for folder in ("bin", "deployment", "stored"):
        (tmp_path / folder).mkdir()
    for name, script in PROGRAMS.items():
        (tmp_path / "bin" / name).write_text(f'#!/bin/sh\nprintf "%s\\n" "$*" >> {name}.log\n{script}\n')
        (tmp_path / "bin" / name).chmod(0o755)

    def run(secrets="DAYONE_API_TOKEN=token\n", failures=0, error=TOO_SOON):
        (tmp_path / "deployment" / "secrets.env").write_bytes(secrets.encode())
        for name in PROGRAMS:
            (tmp_path / f"{name}.log").write_text("")
        done = subprocess.run(
            [tmp_path / "deploy" / "bootstrap", "acme", "europe-west1"],
            env={
                "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}",
                "FAILURES": str(failures),
                "ERROR": error,
            },
            capture_output=True,
            text=True,
            check=False,
        )
        done.stored = {path.name: path.read_bytes().decode() for path in (tmp_path / "stored").iterdir()}
        done.gcloud = (tmp_path / "gcloud.log").read_text()
        done.applies = re.findall(".* apply .*", (tmp_path / "terraform.log").read_text())
        return done

    return run


@pytest.mark.parametrize("line", ["{}={}", '{}="{}"', "{}='{}'", " export {} = {} \r"])
def test_values_reach_secret_manager_unchanged_and_terraform_gets_only_names(bootstrap, line):
    values = {
        "DAYONE_OKTA_PRIVATE_KEY": '{"kty": "RSA", "d": "hush\\n\\"x\\""}',
        "DAYONE_MICROSOFT_CLIENT_SECRET": 'hush~ #1 $HOME $(id) `id` * %s"',
        "DAYONE_BAMBOOHR_API_KEY": "'hush/a+b==",
        "DAYONE_BAMBOOHR_WEBHOOK_SECRET": "-n hush\\\\ø\\",
        "DAYONE_SMTP_URL": "smtp://me:hush=$w#/@mail.test",
    }
    text = "\ufeff# Notes\n\nDAYONE_SCIM_TOKEN=\nDAYONE_ALERTS_URL=''\n" + "\n".join(
        line.format(*setting) for setting in values.items()
    )
    done = bootstrap(text)
    assert (done.returncode, done.stored) == (0, values)
    assert set(re.findall(r"DAYONE_\w+", done.applies[0])) == set(values)
    assert "hush" not in done.applies[0] + done.gcloud + done.stdout + done.stderr
    assert "versions add" not in bootstrap(text).gcloud


def test_the_secrets_that_init_writes_are_stored(bootstrap, cli, tmp_path):
    cli("init", tmp_path / "new")
    stored = bootstrap((tmp_path / "new" / "secrets.env").read_text()).stored
    assert set(stored) == {"DAYONE_WEBHOOK_SECRET", "DAYONE_API_TOKEN", "DAYONE_SECRET_KEY"}


def test_a_value_on_several_lines_is_refused_before_anything_is_done(bootstrap):
    done = bootstrap('DAYONE_OKTA_PRIVATE_KEY={\n  "d": "hush"\n}\n')
    assert (done.returncode, done.gcloud, done.applies) == (1, "", [])
    assert ("Line 2 " in done.stderr, "hush" in done.stderr) == (True, False)


def test_a_database_that_is_not_ready_for_users_is_tried_again_without_asking_again(bootstrap):
    done = bootstrap(failures=2)
    assert (done.returncode, done.stored) == (0, {"DAYONE_API_TOKEN": "token"})
    assert ["-auto-approve" in one for one in done.applies] == [False, True, True]


@pytest.mark.parametrize(("error", "tries"), [("Apply cancelled.", 1), (TOO_SOON, 6)])
def test_a_declined_plan_or_a_lasting_error_stops_it(bootstrap, error, tries):
    done = bootstrap(failures=99, error=error)
    assert (done.returncode, len(done.applies), done.stored) == (1, tries, {})
    assert error in done.stderr
    assert "no secret was stored" in done.stderr
