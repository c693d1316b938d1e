"""`dayone init` and `dayone doctor`."""

import pytest

from dayone.local.processes import free_port
from dayone.onboarding.company import Company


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


def test_doctor_passes_a_sound_set_up_and_changes_nothing(rig, gemini, cli):
    rows = rig.rows()
    assert [line[:4] for line in cli("doctor").splitlines()] == ["ok  "] * 8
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
