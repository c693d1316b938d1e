import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayone.errors import Invalid, Misconfigured
from dayone.onboarding.case.names import is_the_hires
from dayone.onboarding.company import Company
from dayone.onboarding.hire import Hire
from dayone.onboarding.messages import HireCreated
from dayone.onboarding.steps.accounts.logins import candidates
from tests.support.rig import HIRE, PLAIN, body_of

COMPANY = Company.load(PLAIN)
SHAPES = Path(__file__).with_name("name_shapes.txt").read_text(encoding="utf-8").splitlines()[1:]


def hire(name, **more):
    return Hire(**HIRE | {"name": name} | more)


def login(one, company=COMPANY):
    return next(iter(candidates(one, company)), "?").partition("@")[0]


def test_names_in_their_real_shapes():
    rows = [[cell.strip() for cell in line.split("|")] for line in SHAPES]
    found = [(one, login(one)) for one in (hire(row[0]) for row in rows)]
    assert [[one.name, made, *(one.name_parts if made != "?" else ())] for one, made in found] == rows


@pytest.mark.parametrize(
    ("name", "more", "expected"),
    [
        ("Nguyễn Thị Minh Khai", {}, "nguyen.khai"),
        ("Åse Ødegård", {}, "ase.odegard"),
        ("Ian McDonald Jr.", {}, "ian.mcdonald"),
        ("Иванов Иван Иванович", {}, "ivan.ivanov"),
        ("Dean Paul Smith", {}, "dean.smith"),
        ("Prince Kwame Adeyemi", {}, "prince.adeyemi"),
        ("Wei Li (李伟)", {}, "wei.li"),
        ("Admin", {}, "admin2"),
        ("李伟", {"latin_name": "Li Wei"}, "li.wei"),
        ("李伟", {"given_name": "Wei", "family_name": "Li"}, "wei.li"),
        ("李伟", {"login": "wl"}, "wl"),
        ("Taro Yamada", {"given_name": "太郎", "family_name": "山田"}, "taro.yamada"),
        ("Nagy Anna", {"given_name": "Anna", "family_name": "Nagy"}, "anna.nagy"),
        ("Nguyễn Văn Khải", {"family_name": "Nguyễn", "given_name": "Khải"}, "khai.nguyen"),
        ("José García Márquez", {"family_name": "García Márquez"}, "jose.garciamarquez"),
        ("Anne Marie van Dam", {"given_name": "Anne Marie"}, "anne.vandam"),
        ("Jo Smith", {"given_name": "Dr. Jo", "family_name": "Smith Jr. (he/him)"}, "jo.smith"),
        ("Sukarno", {"given_name": "Sukarno"}, "sukarno"),
    ],
)
def test_a_login_from_what_the_source_knows(name, more, expected):
    assert login(hire(name, **more)) == expected


TEXT = st.text(min_size=1, max_size=200) | st.text("aZé山Ж .,-()/'", min_size=1, max_size=30)


@given(TEXT, st.none() | TEXT, st.none() | TEXT)
def test_every_name_gives_distinct_valid_logins_or_asks_for_a_spelling(name, first, last):
    one = hire(name, given_name=first, family_name=last)
    logins = [address.partition("@")[0] for address in candidates(one, COMPANY)]
    assert bool(logins) != one.needs_spelling
    assert len(set(logins)) == len(logins)
    assert all(re.fullmatch(r"[a-z0-9]+([.-][a-z0-9]+)*", made) and len(made) <= 64 for made in logins)
    assert one.greeting_name
    assert one.name_parts[1]


@given(
    st.sampled_from([("Jane", "Smith"), ("Joris", "van Dam"), ("Seán", "O'Brien-Müller"), ("Wei", "Li")]),
    st.sampled_from(["{t}{g} {f}", "{f}, {t}{g}", "{t}{g} Kim {f}"]),
    st.sampled_from(["", "Dr. ", "Prof. Dr. ", "Mx ", "Mrs "]),
    st.sampled_from(["", ", MD", " Jr.", ", Ph.D."]),
    st.sampled_from(["", " (she/her)", " they/them", " [he/him/his]"]),
)
def test_what_stands_around_a_name_changes_neither_its_login_nor_who_signs(parts, shape, title, after, said):
    one, plain = hire(shape.format(t=title, g=parts[0], f=parts[1]) + after + said), " ".join(parts)
    assert (one.name_parts, login(one)) == (parts, login(hire(plain)))
    assert is_the_hires(plain, one)


@pytest.mark.parametrize(
    ("name", "greeting"),
    [
        ("Tanner, Owen", "Owen Tanner"),
        ("Jane Smith, MD (she/her)", "Jane Smith"),
        ("Dr. Jane Smith she/her", "Dr. Jane Smith"),
        ("Ravi s/o Kumar", "Ravi s/o Kumar"),
        ("山田 太郎", "山田 太郎"),
    ],
)
def test_mail_greets_with_the_name_as_it_is_said(name, greeting):
    assert hire(name).greeting_name == greeting


def with_pattern(tmp_path, pattern):
    (file := tmp_path / "company.toml").write_text(f'login_pattern = "{pattern}"\n{PLAIN.read_text()}')
    return Company.load(file)


@pytest.mark.parametrize(
    ("pattern", "logins"),
    [
        ("{given_initial}{family}", ["jvandam", "sukarno"]),
        ("{family}_{given}", ["vandam_joris", "sukarno"]),
        ("x-{given}.{family_initial}", ["x-joris.v", "x-sukarno"]),
    ],
)
def test_the_company_sets_the_pattern(tmp_path, pattern, logins):
    company = with_pattern(tmp_path, pattern)
    assert [login(hire(name), company) for name in ("Joris van Dam", "Sukarno")] == logins


@pytest.mark.parametrize(
    "pattern", ["", "staff", "{first}.{family}", "{given", "{given} {family}", "{given}."]
)
def test_an_unusable_pattern_is_refused(tmp_path, pattern):
    with pytest.raises(Misconfigured, match=r"login_pattern.*(must use|may have only)"):
        with_pattern(tmp_path, pattern)


@pytest.mark.parametrize(
    "wrong",
    [{"login": "a b"}, {"login": "a@b.no"}, {"login": "Admin"}, {"latin_name": "山田"}, {"name": ""}],
)
def test_what_cannot_give_a_login_is_refused(wrong):
    with pytest.raises(Invalid) as error:
        HireCreated.parse(body_of("hire_created", given_name="Ada", **wrong))
    assert error.value.problems.keys() == wrong.keys()


@pytest.mark.parametrize(
    ("name", "change", "after"),
    [
        ("Jo Lee", {"name": "Jo Lee Ng"}, ("Jo Lee Ng", None, None, None)),
        ("Jo Lee", {"name": "Jo Lee"}, ("Jo Lee", "Jo", "Lee", "Joe Lee")),
        ("Jo Lee", {"family_name": "Ng"}, ("Jo Ng", "Jo", "Ng", None)),
        ("Lee Jo", {"family_name": "Ng"}, ("Ng Jo", "Jo", "Ng", None)),
        ("Jo Lee", {"name": "Al Ng", "family_name": "Ng"}, ("Al Ng", None, "Ng", None)),
        ("Jo A. Lee", {"given_name": "Jo A."}, ("Jo A. Lee", "Jo A.", "Lee", "Joe Lee")),
        ("Jo Lee", {"given_name": None}, ("Jo Lee", None, "Lee", "Joe Lee")),
    ],
)
def test_a_name_and_its_parts_stay_in_step(name, change, after):
    new = hire(name, given_name="Jo", family_name="Lee", latin_name="Joe Lee").changed(change)
    assert (new.name, new.given_name, new.family_name, new.latin_name) == after
