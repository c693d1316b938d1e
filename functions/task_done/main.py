"""One of the company's own tasks is done, or has failed: go on with what waited for it."""

from dayone.web.functions import function

task_done = function("task_done")
