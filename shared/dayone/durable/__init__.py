"""Long-running agents on stateless functions. docs/your-own-agent.md is the guide.

These names are the public API, with those of `functions` (HTTP), `testing` and `adk`. Importing this
package loads no ADK: only a step that needs it does.
"""

from dayone.durable.cases import Cases, Listed, Names, Nobody
from dayone.durable.engine.loops import run_sync
from dayone.durable.engine.pacing import take_turn
from dayone.durable.engine.retry import EffectFailed
from dayone.durable.jobs import TEMPLATES, AgentStep, Call, Forget, Job, Timer
from dayone.durable.ledger import Facts, digest
from dayone.durable.messages import BaseMessage, CaseId, CloseTask, Input, Message, Outcome, Retry
from dayone.durable.runtime import Reply, Runtime
from dayone.durable.settings import Settings
from dayone.durable.state import State
from dayone.durable.storage.database import Database
from dayone.durable.storage.records import Clock, Filter, Json, Listing, Tally, system_clock
from dayone.durable.tasks import FAILED, Task, TaskKind
from dayone.durable.workflow import SameAs, Workflow

__all__ = [
    "FAILED",
    "TEMPLATES",
    "AgentStep",
    "BaseMessage",
    "Call",
    "CaseId",
    "Cases",
    "Clock",
    "CloseTask",
    "Database",
    "EffectFailed",
    "Facts",
    "Filter",
    "Forget",
    "Input",
    "Job",
    "Json",
    "Listed",
    "Listing",
    "Message",
    "Names",
    "Nobody",
    "Outcome",
    "Reply",
    "Retry",
    "Runtime",
    "SameAs",
    "Settings",
    "State",
    "Tally",
    "Task",
    "TaskKind",
    "Timer",
    "Workflow",
    "digest",
    "run_sync",
    "system_clock",
    "take_turn",
]
