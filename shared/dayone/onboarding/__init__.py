"""Onboarding, as a workflow on `dayone.durable`. `workflow` assembles the rules, and is the place to start.

`commands` changes hires and `views` reads them. Only `agents` knows ADK, and nothing knows SQL or HTTP.
"""
