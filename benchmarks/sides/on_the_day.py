"""Dayone's own nudge, with a clock that runs `AHEAD` seconds ahead."""

import os
from datetime import timedelta
from functools import cache

from dayone import wiring
from dayone.durable import system_clock
from dayone.web.functions import function

ahead = timedelta(seconds=float(os.environ["AHEAD"]))
wiring.this_process = cache(lambda: wiring.App(os.environ, lambda: system_clock() + ahead))
nudge = function("nudge")
