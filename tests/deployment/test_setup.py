"""`dayone init` and `dayone doctor`."""

import re

import pytest

from dayone.local.processes import free_port
from dayone.onboarding.company import Company
from dayone.settings import Settings


def test_init_writes_a_valid_company_and_private_fresh_secrets_and_never_overwrites(cli, tmp_path):
    for folder in ("one", "two"):
        cli("init", tmp_path / folder)
    secrets = tmp_path / "one" / "secrets.env"
    first = secrets.read_text()
    assert Company.load(tmp_path / "one" / "company.toml").offices
    assert (secrets.stat().st_mode & 0o077, first != (tmp_path / "two" / "secrets.env").read_text()) == (
        0,
        True,
    )
    assert "Kept" in cli("init", tmp_path / "one")
    assert secrets.read_text() == first


@pytest.mark.parametrize(
    ("options", "typed", "wanted"),
    [
        ([], None, "SCIM_URL SCIM_TOKEN SMTP_URL"),
        (
            [],
            "Entra\n\n\n",
            "DIRECTORY MAIL MICROSOFT_TENANT_ID MICROSOFT_CLIENT_ID MICROSOFT_CLIENT_SECRET OIDC_ISSUER",
        ),
        (
            ["--directory=okta"],
            None,
            "DIRECTORY OKTA_URL OKTA_CLIENT_ID OKTA_PRIVATE_KEY SMTP_URL OIDC_ISSUER",
        ),
        (["--mail=smtp"], "ldap\nnone\ngoogle\n", "SMTP_URL"),
    ],
)
def test_init_asks_what_the_company_has_and_writes_only_that(
    cli, tmp_path, monkeypatch, options, typed, wanted
):
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: typed is not None)
    cli("init", tmp_path, *options, typed=typed)
    written = "".join((tmp_path / name).read_text() for name in ("secrets.env", "terraform.tfvars"))
    names = re.findall(r"^ *DAYONE_(\w+) ?=", written, re.MULTILINE)
    always = "WEBHOOK_SECRET API_TOKEN SECRET_KEY OIDC_CLIENT_ID OIDC_CLIENT_SECRET"
    assert sorted(names) == sorted(f"{always} {wanted}".split())
    assert {name.lower() for name in names} <= set(Settings.model_fields)


def test_doctor_passes_a_sound_set_up_and_changes_nothing(rig, gemini, provider, cli):
    rows = rig.rows()
    assert [line[:4] for line in cli("doctor").splitlines()] == ["ok  "] * 9
    assert (rig.rows(), rig.mails(), rig.accounts(), len(gemini.requests)) == (rows, [], [], 1)


@pytest.mark.parametrize(
    ("part", "settings", "remedy"),
    [
        (
            "database",
            {"DAYONE_DATABASE_URL": "postgresql://me:hunter2@127.0.0.1:{port}/x"},
            "DAYONE_DATABASE_URL",
        ),
        ("migrations", {"DAYONE_DATABASE_URL": "sqlite:///{folder}/new.db"}, "dayone migrate"),
        ("mail", {"DAYONE_SMTP_URL": "smtp://me:hunter2@127.0.0.1:{port}"}, "DAYONE_SMTP_URL"),
        ("directory", {"DAYONE_SCIM_TOKEN": "hunter2"}, "DAYONE_SCIM_TOKEN"),
        ("sign-in", {"DAYONE_OIDC_CLIENT_ID": "dayone"}, "DAYONE_OIDC_CLIENT_ID"),
        ("mail", {"DAYONE_MAIL": "graph"}, "DAYONE_MICROSOFT_"),
        ("bamboohr", {"DAYONE_BAMBOOHR_API_KEY": "hunter2"}, "DAYONE_BAMBOOHR_"),
        ("model", {"DAYONE_MODEL": "no-such-model"}, "DAYONE_MODEL"),
        ("settings", {"DAYONE_WEBHOOK_SECRET": "hunter2"}, "dayone init"),
        ("company", {"DAYONE_COMPANY": "{folder}/missing.toml"}, "DAYONE_COMPANY"),
    ],
)
def test_doctor_names_each_failure_and_its_remedy(rig, cli, part, settings, remedy):
    rig.configure(
        **{name: value.format(port=free_port(), folder=rig.folder) for name, value in settings.items()}
    )
    said = cli("doctor", fails=True)
    assert remedy in said.partition(f"FAIL  {part}")[2].splitlines()[1]
    assert "hunter2" not in said
    assert rig.get("/api/doctor").status_code == 503
