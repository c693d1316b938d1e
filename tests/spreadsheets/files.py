"""Small cohort files, built in memory."""

import io
import zipfile

from openpyxl import Workbook

from dayone.onboarding.company import Company
from dayone.spreadsheets.cohort import read
from tests.support.rig import PLAIN

COMPANY = Company.load(PLAIN)
CLEAN = (
    "name,email,start_date,country\n"
    "Ada Lovelace,ada@example.com,2031-04-03,US\n"
    "Bjørn Ødegård,bjorn@example.com,2031-05-19,NO\n"
)
ROWS = [line.split(",") for line in CLEAN.splitlines()]


def cohort(file, **options):
    return read(file.encode() if isinstance(file, str) else file, COMPANY, **options)


def hires(file, **options):
    found = cohort(file, **options)
    assert found.errors == []
    return [hire.payload() for hire in found.hires]


def error(file, **options):
    [only] = cohort(file, **options).errors
    return only


def starting(*dates):
    return [["name", "email", "start_date"], *(["Ada", f"a{n}@example.com", d] for n, d in enumerate(dates))]


def text(rows):
    return "".join(";".join(row) + "\n" for row in rows)


def xlsx(rows, change=lambda sheet: None):
    book, file = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(file)
    return file.getvalue()


def rewritten(data, old, new):
    """The workbook with its XML edited, as a program other than openpyxl might have written it."""
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as source,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        assert old in source.read("xl/worksheets/sheet1.xml")
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()
