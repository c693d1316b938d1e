"""The JSON Schema agrees with the loader."""

import json
import tomllib

import pytest
from jsonschema import Draft7Validator

from dayone.errors import Misconfigured
from dayone.onboarding.company import EXAMPLE, Company, schema
from tests.support.rig import PLAIN, ROOT

IT = 'it = { name = "Dev Raman", email = "it@nordlys.example" }'
TASK = '[[tasks]]\nkey = "badge"\ntitle = "Badge"\nowner = "it"\n'
# Each is what becomes of the line that describes IT, and what is added at the end.
GOOD = {
    "a team in place of the key": ("", '[teams.it]\nname = "Dev"\nemail = "it@nordlys.example"'),
    "members beside the key": (IT, '[teams.it]\nmembers = ["lee@nordlys.example"]'),
    "another team": (IT, '[teams.desk]\nname = "Sam"\nemail = "sam@nordlys.example"'),
    "employment": (IT, '[employment.contractor]\nhardware = "none"'),
    "a form": (IT, TASK + 'fields = [{ key = "size", label = { en = "Size", nb = "Størrelse" } }]'),
    "a meeting": (IT, '[[agenda]]\nat = "09:30:00"\nday = 4\nminutes = 5\ntitle = "Hi"\nroom = "A"'),
}
BAD = {
    "no IT": ("", ""),
    "IT without an address": ("", '[teams.it]\nname = "Dev"'),
    "a team without an address": (IT, '[teams.desk]\nname = "Sam"'),
    "a misspelt key at the top": (IT + '\nsigninng = "portal"', ""),
    "a misspelt key of IT": (IT, "[teams.it]\nmember = []"),
    "a misspelt employment": (IT, "[employment.contracter]"),
    "a misspelt condition": (IT, TASK + 'when = { contry = ["NO"] }'),
    "a misspelt key of a field": (IT, TASK + 'fields = [{ key = "a", label = "A", requird = false }]'),
    "no time": (IT, '[[agenda]]\nat = "9 am"\nminutes = 5\ntitle = "Hi"'),
}


@pytest.fixture(scope="module")
def errors():
    written = json.loads(schema.text())
    Draft7Validator.check_schema(written)
    validator = Draft7Validator(written, format_checker=Draft7Validator.FORMAT_CHECKER)
    return lambda file: [error.message for error in validator.iter_errors(tomllib.loads(file.read_text()))]


def edited(folder, it, more):
    (file := folder / "company.toml").write_text(f"{PLAIN.read_text().replace(IT, it)}\n{more}\n")
    return file


@pytest.mark.parametrize("file", [EXAMPLE, PLAIN], ids=["example", "plain"])
def test_the_bundled_files_fit(errors, file):
    assert errors(file) == []


@pytest.mark.parametrize("edit", GOOD.values(), ids=GOOD)
def test_what_the_loader_takes_fits(errors, tmp_path, edit):
    Company.load(file := edited(tmp_path, *edit))
    assert errors(file) == []


@pytest.mark.parametrize("edit", BAD.values(), ids=BAD)
def test_a_slip_is_refused_by_both(errors, tmp_path, edit):
    file = edited(tmp_path, *edit)
    assert errors(file)
    with pytest.raises(Misconfigured):
        Company.load(file)


def test_the_published_copy_is_current(cli):
    published = json.loads((ROOT / "docs" / schema.FILE).read_text())
    assert published == json.loads(cli("schema")), "Run: uv run dayone schema > docs/company.schema.json"


def test_init_points_the_company_file_at_a_schema_beside_it(cli, tmp_path):
    cli("init", folder := tmp_path / "new")
    directive, path = (folder / "company.toml").read_text().splitlines()[0].split()
    assert (directive, (folder / path).read_text()) == ("#:schema", cli("schema"))
