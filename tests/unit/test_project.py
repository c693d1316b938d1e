"""Promises that the project makes about itself."""

import json
import logging
import re
import subprocess
import sys

import pytest
from openapi_spec_validator import validate

from dayone.logs import JsonLines
from dayone.web.openapi import describe
from tests.support.rig import ROOT

# The event that a connection raises before it is made. No socket is involved.
OUTBOUND = "import sys; sys.audit('socket.connect', None, ('mail.example', 25))"


def test_tests_and_their_children_can_open_loopback_sockets_only():
    with pytest.raises(PermissionError):
        exec(OUTBOUND)
    child = subprocess.run([sys.executable, "-c", OUTBOUND], capture_output=True, text=True, check=False)
    assert "loopback sockets only" in child.stderr


def test_deployed_requirements_are_pinned_and_hold_no_local_server():
    lines = (ROOT / "functions" / "requirements.txt").read_text().splitlines()
    pinned = dict(line.split("==", 1) for line in lines if not line.startswith("#"))
    assert pinned.keys() >= {"google-adk", "functions-framework", "pg8000"}
    assert not pinned.keys() & {"aiosmtpd", "scim2-server", "pytest"}


def test_a_function_loads_adk_only_when_a_step_needs_it():
    code = "import sys, dayone.web.handlers; sys.exit('google.adk' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_logged_exception_keeps_its_place_and_loses_its_text():
    address = "ada@example.com"
    with pytest.raises(ValueError, match=address) as caught:
        raise ValueError(address)
    record = logging.makeLogRecord({"msg": "crashed", "exc_info": (caught.type, caught.value, caught.tb)})
    line = JsonLines().format(record)
    assert address not in line
    assert (json.loads(line)["error"], __file__ in line) == ("ValueError", True)


def test_the_openapi_description_is_valid_and_names_the_fields_that_the_models_have():
    written, fresh = json.loads((ROOT / "docs" / "openapi.json").read_text()), describe()
    validate(written)

    def fields(description):
        return {
            name: set(one.get("properties", ())) for name, one in description["components"]["schemas"].items()
        }

    assert (set(written["paths"]), fields(written)) == (set(fresh["paths"]), fields(fresh))


def test_every_link_between_the_docs_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                assert anchor in [
                    re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
                ], (
                    page.name,
                    anchor,
                )


def test_no_example_in_the_docs_has_a_start_date_that_will_go_stale():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        assert not re.search(r"start.date\W{1,4}\d{4}-", page.read_text()), page.name
