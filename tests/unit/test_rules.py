"""Onboarding's rules are plain functions of a case: these tests have no database, mail or directory."""

from datetime import timedelta

from dayone.onboarding.case import Case
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.messages import HireChanged, HireCreated, SignatureNews
from dayone.settings import new_secrets
from dayone.wiring import App
from tests.support.rig import HIRE, MONDAY, PLAIN

URLS = {f"DAYONE_{name}_URL": "http://localhost" for name in ("PORTAL", "CONSOLE")}
UNUSED = {"DAYONE_DATABASE_URL": "sqlite:///never-opened.db", "DAYONE_SMTP_URL": "smtp://localhost:1"}
RULES = App(new_secrets() | URLS | UNUSED | {"DAYONE_COMPANY": str(PLAIN)}).runtime().workflow


def welcomed(*messages):
    hire = HireCreated.parse(HIRE).hire
    case = Case(hire_id="ada", step_since=MONDAY, new_hire_details=hire, first_details="")
    case.ledger.now = MONDAY
    case.move(OnboardingStep.WELCOME_SENT)
    for message in messages:
        RULES.apply(case, message.received("test", MONDAY))
        RULES.settle(case)
    return case


def test_a_signature_asks_for_the_account_and_listing_that_changes_nothing():
    case = welcomed(SignatureNews(hire_id="ada"))
    before = RULES.dump(case)
    assert "provision_software_accounts" in [job.key for job in RULES.jobs(case)]
    RULES.settle(case)
    assert (case.stage, RULES.dump(case)) == ("DOCUMENTS_SIGNED", before)


def test_a_cancelled_hire_has_only_its_erasure_ahead():
    case = welcomed(HireChanged(hire_id="ada", cancelled=True), SignatureNews(hire_id="ada"))
    assert [(job.key, job.due) for job in RULES.jobs(case) if not job.alias] == [
        ("retention", MONDAY + timedelta(days=180))
    ]
