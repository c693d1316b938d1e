"""A hire's details in words, the same in forms, proposals, tasks and the timeline."""

from datetime import date

from dayone.onboarding.company import Company
from dayone.onboarding.mail.letters import format_day

LABELS = {
    "name": "Full name",
    "given_name": "Given name",
    "family_name": "Family name",
    "latin_name": "Name in Latin letters",
    "login": "Login",
    "preferred_name": "Preferred name",
    "email": "Personal address",
    "start_date": "Start date",
    "role": "Role",
    "department": "Department",
    "employment": "Employment",
    "manager_name": "Manager",
    "manager_email": "Manager's address",
    "buddy_name": "Buddy",
    "buddy_email": "Buddy's address",
    "office": "Office",
    "hardware": "Laptop",
    "country": "Country",
    "timezone": "Time zone",
    "language": "Language",
    "hire_id": "Hire id",
    "corporate_email": "Work address",
    "tracking_id": "Tracking number",
}
HARDWARE = {"ship": "Shipped to the hire", "pickup": "Pickup", "none": "No laptop"}


def label(field: str) -> str:
    return LABELS.get(field) or field.replace("_", " ").capitalize()


def in_words(field: str, value: object, company: Company) -> str:
    if not value:
        return "nothing"
    text = str(value)
    match field:
        case "start_date":
            return format_day(date.fromisoformat(text))
        case "hardware":
            return HARDWARE[text].lower()
        case "office" if key := company.office_named(text):
            return company.offices[key].name
    return text


def change(field: str, old: object, new: object, company: Company) -> str:
    return f"{label(field)}: from {in_words(field, old, company)} to {in_words(field, new, company)}"
