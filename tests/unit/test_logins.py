import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayone.onboarding.steps.accounts.logins import candidates


@pytest.mark.parametrize(
    ("name", "login"),
    [
        ("Wei Li", "wei.li"),
        ("李伟", "li.wei"),
        ("Seán O'Brien-Müller", "sean.obrien-muller"),
        ("Nguyễn Thị Minh Khai", "nguyen.khai"),
        ("Åse Ødegård", "ase.odegard"),
        ("Ian McDonald Jr.", "ian.mcdonald"),
        ("Sukarno", "sukarno"),
        ("Admin", "admin2"),
    ],
)
def test_a_login_for_a_real_name(name, login):
    assert next(candidates(name, "x.example")) == f"{login}@x.example"


@given(st.text(min_size=1, max_size=200))
def test_every_name_gives_distinct_valid_logins(name):
    logins = list(candidates(name, "x.example"))
    assert len(set(logins)) == len(logins)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9-]*(\.[a-z0-9-]+)?@x\.example", login) for login in logins)
    assert max(len(login.partition("@")[0]) for login in logins) <= 64
