"""Terraform, cloudbuild.yaml and the code agree with one another."""

import re
import subprocess
import sys

import yaml

from dayone.settings import Settings
from dayone.wiring import App
from tests.support.rig import ROOT

BUILD_TEXT = (ROOT / "cloudbuild.yaml").read_text()
BUILD = yaml.safe_load(BUILD_TEXT)
TERRAFORM = "\n".join(path.read_text() for path in ROOT.glob("terraform/**/*.tf"))
READ = {Settings.variable(field) for field in Settings.model_fields}


def names_in(text):
    return set(re.findall(r"DAYONE_[A-Z_]*[A-Z]", text))


def test_cloudbuild_matches_its_schema_and_has_no_unknown_key():
    check = [
        sys.executable,
        "-m",
        "check_jsonschema",
        "--builtin-schema=vendor.cloudbuild",
        ROOT / "cloudbuild.yaml",
    ]
    assert subprocess.run(check, check=False).returncode == 0
    assert set(BUILD) == {
        "steps",
        "substitutions",
        "availableSecrets",
        "serviceAccount",
        "logsBucket",
        "options",
        "timeout",
    }


def test_each_build_step_waits_for_all_that_must_come_before_it():
    before = {}
    for step in BUILD["steps"]:
        before[step["id"]] = {
            one for awaited in step.get("waitFor", []) for one in (awaited, *before[awaited])
        }
    assert before["migrate"] >= {"check", "test", "package", "plan"}
    assert ("migrate" in before["deploy"], "deploy" in before["smoke"]) == (True, True)


def test_every_substitution_is_defined_and_used():
    # Cloud Build substitutes nothing in a `script`.
    substituted = str([{**step, "script": ""} for step in BUILD["steps"]]) + str({**BUILD, "steps": ""})
    assert set(re.findall(r"\$\{?([A-Z_]+)", substituted)) == {"PROJECT_ID", *BUILD["substitutions"]}
    assert not re.search(
        r"\$\{?(PROJECT_ID|_[A-Z])", "".join(step.get("script", "") for step in BUILD["steps"])
    )


def test_every_setting_that_is_passed_is_read_and_every_one_read_is_documented(tmp_path, cli):
    cli("init", tmp_path / "new")
    written = "".join(path.read_text() for path in (tmp_path / "new").iterdir() if path.is_file())
    assert names_in(TERRAFORM + BUILD_TEXT + written) <= READ
    assert READ - {"DAYONE_DEPLOYED", "DAYONE_LOCAL"} <= names_in(
        "".join(path.read_text() for path in ROOT.glob("docs/*.md"))
    )


def test_what_terraform_passes_is_all_that_a_deployed_function_needs(rig, tmp_path):
    company = tmp_path / "company.toml"
    company.write_text(
        (ROOT / "shared/dayone/onboarding/example_company.toml").read_text().replace(".example", ".test")
    )
    values = rig.environ | {"DAYONE_POOL_SIZE": "2", "DAYONE_COMPANY": str(company)}
    plain = re.findall(r"^ +(DAYONE_\w+) += ", TERRAFORM, re.MULTILINE)
    secret = names_in(re.search(r"setsubtract\((\[.*)\)", TERRAFORM)[1]) | {"DAYONE_SMTP_URL"}
    app = App({name: values.get(name, "https://x.test") for name in (*plain, *secret)} | {"K_SERVICE": "x"})
    assert app.commands().runtime.database.engine.dialect.name == "postgresql"
    assert app.settings.webhook_secrets()


def test_the_alerts_watch_actions_that_are_logged(rig, gemini, caplog):
    gemini.reply = lambda request: 400
    rig.mailbox.refused.add("ada@example.com")
    rig.send("hire_created")
    rig.settle()
    watched = set(re.findall(r'jsonPayload.action=\\"(\w+)', TERRAFORM))
    assert watched == {"hire_blocked", "template_fallback"}
    assert watched <= set(caplog.messages)


def test_no_secret_value_passes_through_terraform():
    assert not re.search(r"secret_version|secret_data|random_password|password +=", TERRAFORM)


def test_terraform_refuses_every_secret_among_the_plain_settings_and_no_other():
    refused = re.search(r'keys\(var.settings\) : can\(regex\("(.*?)"', TERRAFORM)[1]
    secret = {Settings.variable(name) for name, field in Settings.model_fields.items() if not field.repr}
    assert {name for name in READ if re.search(refused, name)} == secret | {"DAYONE_POOL_SIZE"}


def test_the_build_logs_to_a_bucket_of_the_foundation_and_watches_the_real_job():
    bucket = BUILD["logsBucket"].split("/")[2].replace("$PROJECT_ID", "${var.project}")
    assert (f'"{bucket}"' in TERRAFORM, BUILD["options"]["logging"]) == (True, "GCS_ONLY")
    job = re.search(r'"google_cloud_scheduler_job" "nudge" {[^}]*== 0 \? "([^"]*)"', TERRAFORM)[1]
    assert re.fullmatch(rf"--job=https://cloudscheduler.*/jobs/{job}", BUILD["steps"][-1]["args"][-1])
