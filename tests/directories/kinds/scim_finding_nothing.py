"""The filter on our id finds nobody."""

from tests.directories.kinds import scim


class Directory(scim.Directory):
    filter_on_our_id = "finds nothing"
