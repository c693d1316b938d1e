"""BambooHR: an employee's record was made, changed or deleted."""

from dayone.web.functions import function

bamboohr = function("bamboohr")
