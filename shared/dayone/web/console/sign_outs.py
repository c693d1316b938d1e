"""When each person last signed out. A cookie lives on in whoever copied it, so the server must know."""

import hashlib
import time

import sqlalchemy as sa

from dayone.durable.database import Database
from dayone.durable.records import system_clock
from dayone.durable.tables import user_states

_APP_NAME = "dayone-console"


def _user(email: str) -> str:
    return hashlib.sha256(email.casefold().encode()).hexdigest()


def _row_of(email: str) -> sa.ColumnElement[bool]:
    return sa.and_(user_states.c.app_name == _APP_NAME, user_states.c.user_id == _user(email))


def record(database: Database, email: str) -> None:
    row = {"app_name": _APP_NAME, "user_id": _user(email), "update_time": system_clock()}
    with database.transaction() as connection:
        connection.execute(sa.delete(user_states).where(_row_of(email)))
        connection.execute(sa.insert(user_states), row | {"state": {"signed_out_at": time.time()}})


def since(database: Database, email: str, signed_in_at: float) -> bool:
    with database.transaction() as connection:
        state = connection.scalar(sa.select(user_states.c.state).where(_row_of(email)))
    return state is not None and state["signed_out_at"] >= signed_in_at
