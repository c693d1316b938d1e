"""Files in the shapes that HR systems export are read with no help."""

import pytest

from tests.spreadsheets.files import cohort, error, hires

CARLA = {
    "name": "Carla Moreno",
    "given_name": "Carla",
    "family_name": "Moreno",
    "email": "carla@example.com",
    "start_date": "2027-03-15",
    "manager_name": "Jo Whitby",
}
SHAPES = {
    "BambooHR": '"Employee #","Last name, First name","Hire Date","Reporting to","Home Email"\n'
    '101,"Moreno, Carla",03/15/2027,Jo Whitby,carla@example.com',
    "Workday": "Employee ID,Worker,Legal Name - First Name,Legal Name - Last Name,Email - Work,Email - Home,"
    "Hire Date,Worker's Manager,Active Status\n"
    "7,Carla Moreno (7),Carla,Moreno,c@nordlys.example,carla@example.com,3/15/2027,Jo Whitby (21),Yes",
    "Personio": "First name (legal),Last name (legal),Email,Personal email,Hire date,Supervisor,Status\n"
    "Carla,Moreno,c@nordlys.example,carla@example.com,15.03.2027,Jo Whitby,Onboarding",
    "ADP": "PAYROLL NAME,PERSONAL CONTACT: PERSONAL EMAIL,HIRE DATE,REPORTS TO NAME,POSITION STATUS\n"
    '"Moreno, Carla",carla@example.com,03/15/2027,"Whitby, Jo",Active',
    "Greenhouse": "First Name,Last Name,Email,Start Date,Hiring Manager,Recruiter,Offer Status\n"
    "Carla,Moreno,carla@example.com,03/15/2027,Jo Whitby,Al Roy,Accepted",
    "German": "Vorname;Nachname;Private E-Mail;Anstellungsdatum;Vorgesetzte/r\n"
    "Carla;Moreno;carla@example.com;15.03.27;Jo Whitby",
    "Name beside Vorname": "Name;Vorname;E-Mail privat;Eintritt;Führungskraft\n"
    "Moreno;Carla;carla@example.com;15.03.2027;Jo Whitby",
    "a number under Employee": "Employee,First name,Last name,Email,Start,Manager,Title\n"
    "E1001,Carla,Moreno,carla@example.com,2027-03-15,Jo Whitby,Ms.",
}
ROW = "Name;Email;Start date;{}\nAda;ada@example.com;2031-04-07;{}\n".format


@pytest.mark.parametrize("file", SHAPES.values(), ids=SHAPES)
def test_an_export_gives_the_hire(file):
    assert hires(file) == [CARLA]


@pytest.mark.parametrize(
    ("header", "cell", "fields"),
    [
        ("Sted", "Oslo", {"office": "Oslo"}),
        ("Workplace", "Austin, TX", {"office": "austin"}),
        ("Location", "Austin, Texas, United States", {"office": "austin"}),
        ("Office", "Oslo HQ", {"office": "oslo"}),
        ("Office", "Remote", {"office": "Remote"}),
        ("Office", "Remote - Germany", {"office": "remote", "country": "DE"}),
        ("Kontor;Land", "Hjemmekontor;Norge", {"office": "remote", "country": "NO"}),
        ("Laptop", "Ship it", {"hardware": "ship"}),
        ("Laptop", "Shipped to the hire", {"hardware": "ship"}),
        ("Utstyr", "Ingen", {"hardware": "none"}),
        ("Lederens e-post", "jo@example.com", {"manager_email": "jo@example.com"}),
        ("Reports to", "jo@example.com", {"manager_email": "jo@example.com"}),
        (
            "Manager",
            "Jo Whitby <jo@example.com>",
            {"manager_name": "Jo Whitby", "manager_email": "jo@example.com"},
        ),
        ("Manager", "4711", {}),
        ("Manager", "NO_MANAGER", {}),
        ("Employment type", "Salaried, full-time", {"employment": "employee"}),
        ("Manager", "Jo Whitby, Sam Ortiz", {"manager_name": "Jo Whitby, Sam Ortiz"}),
        ("Buddy", "van Dam, Joris", {"buddy_name": "Joris van Dam"}),
        ("Employment Status", "Contractor", {"employment": "contractor"}),
        ("Employment Status;Employment type", "Active;Intern", {"employment": "intern"}),
        ("Personal address", "1 Main Street", {}),
        ("Nationality;State;Relocating", "Norway;DE;No", {}),
    ],
)
def test_a_value_is_read_as_it_is_meant(header, cell, fields):
    assert hires(ROW(header, cell)) == [
        {"name": "Ada", "email": "ada@example.com", "start_date": "2031-04-07"} | fields
    ]


@pytest.mark.parametrize("name", ["Jane Smith, MD", "Jane Smith, Ph.D.", "Martin King, Jr."])
def test_what_follows_a_name_is_not_put_first(name):
    [hire] = hires(ROW("", "").replace("Ada", name))
    assert (hire["name"], "given_name" in hire) == (name, False)


def test_a_middle_initial_is_no_part_of_the_given_name():
    [hire] = hires(ROW("", "").replace("Ada", "SMITH, JOHN A"))
    assert (hire["name"], hire["given_name"], hire["family_name"]) == ("JOHN A SMITH", "JOHN", "SMITH")


def test_a_particle_in_a_column_of_its_own_belongs_to_the_family_name():
    [hire] = hires("Voornaam;Tussenvoegsel;Achternaam;Email;Start\nJoris;van;Dam;j@example.com;2031-04-07")
    assert (hire["name"], hire["family_name"]) == ("Joris van Dam", "van Dam")


def test_a_number_is_never_a_name():
    assert "holds something else" in error(ROW("", "").replace("Ada", "101")).cause
    found = error(ROW("", "") + "102;bo@example.com;2031-04-07", columns={"A": "name"})
    assert (found.row, found.column, found.cause) == (
        3,
        "Name",
        "'102' is not a name. Type the person's name.",
    )


def test_a_family_name_that_comes_first_needs_its_comma():
    assert "no comma" in error(SHAPES["BambooHR"].replace("Moreno, Carla", "Moreno Carla")).cause


def test_a_row_that_gives_two_countries_is_refused():
    assert "two countries" in error(ROW("Country;Office", "Norway;Remote - Germany")).cause


def test_only_what_a_row_gives_is_set():
    [entry] = cohort(ROW("Office;Job title", ";Product Designer")).entries
    assert (entry.row, entry.hire.model_fields_set) == (2, {"name", "email", "start_date", "role"})
