"""The filter on our id gives 400 `invalidFilter`."""

from tests.directories.kinds import scim


class Directory(scim.Directory):
    filter_on_our_id = 400
