"""ADK's session service, seen through a lease.

The stock `DatabaseSessionService` commits each event on its own and checks no lease. This one
gathers events in the lease, which commits them to the same tables together with everything else.
"""

from typing import Any

import pydantic_core
from google.adk.errors.already_exists_error import AlreadyExistsError
from google.adk.events import Event
from google.adk.sessions import BaseSessionService, Session
from google.adk.sessions.base_session_service import GetSessionConfig, ListSessionsResponse

from dayone.durable.storage.lease import Lease
from dayone.durable.storage.records import PRIVATE


class LeasedSessionService(BaseSessionService):
    """It holds one session, the leased case's, and loads none of its history."""

    def __init__(self, app_name: str, lease: Lease) -> None:
        self._app_name, self._lease = app_name, lease

    async def get_session(
        self, *, app_name: str, user_id: str, session_id: str, config: GetSessionConfig | None = None
    ) -> Session | None:
        if (app_name, user_id, session_id) != (self._app_name, self._lease.case_id, self._lease.case_id):
            return None
        # A copy, since a tool may change a list in place and then fail.
        public = {key: value for key, value in self._lease.state.items() if not key.startswith(PRIVATE)}
        state = pydantic_core.from_json(pydantic_core.to_json(public))
        return Session(app_name=app_name, user_id=user_id, id=session_id, state=state)

    async def append_event(self, session: Session, event: Event) -> Event:
        event = await super().append_event(session, event)
        if not event.partial:
            self._lease.append(event.model_dump(mode="json", exclude_none=True))
        return event

    async def list_sessions(self, *, app_name: str, user_id: str | None = None) -> ListSessionsResponse:
        case_id = self._lease.case_id
        session = await self.get_session(app_name=app_name, user_id=user_id or case_id, session_id=case_id)
        return ListSessionsResponse(sessions=[session] if session else [])

    async def create_session(
        self,
        *,
        app_name: str,
        user_id: str,
        state: dict[str, Any] | None = None,
        session_id: str | None = None,
    ) -> Session:
        raise AlreadyExistsError("A lease has one session, which its first signal made")

    async def delete_session(self, *, app_name: str, user_id: str, session_id: str) -> None:
        raise PermissionError("A case's session is deleted only together with the case")
