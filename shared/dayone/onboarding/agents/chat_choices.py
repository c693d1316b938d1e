"""What staff's chat can look up. Code that answers without a model reads these without loading ADK."""

from typing import Literal

Which = Literal["not_ready", "blocked", "at_risk", "ready", "starting", "unsigned", "no_laptop", "cancelled"]
Topic = Literal["status", "where", "when", "people", "sign_in", "laptop", "documents", "agenda", "details"]
