"""As authentik has been: the filter on our id gives 500, and a POST overwrites whoever has the login."""

from tests.directories.kinds import scim


class Directory(scim.Directory):
    filter_on_our_id, overwrites = 500, True
