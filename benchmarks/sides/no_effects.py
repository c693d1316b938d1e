"""Dayone's own function, with a mail server and a directory that do nothing, like the baseline's tools."""

import importlib
import os

from dayone import wiring
from dayone.onboarding.ports import DETAILS, Account
from dayone.web.functions import function


class Nowhere:
    details = DETAILS

    async def create(self, login, profile):
        return Account("id", login)

    async def nothing(self, *_):
        return None

    send = find = join = leave = update = set_active = nothing


wiring.App.mailer = wiring.App.directory = lambda app: Nowhere()
globals()[os.environ["FUNCTION_TARGET"]] = function(os.environ["FUNCTION_TARGET"])
if "WITH_CONNECTOR" in os.environ:
    importlib.import_module("google.cloud.sql.connector")
