import os

from dayone.local.playground import build

app = build(os.environ)
root_agent = app.root_agent
