"""The `DAYONE_...` environment variables of any workflow. A field `pool_size` is `DAYONE_POOL_SIZE`."""

import math
import re
from collections.abc import Mapping
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dayone.durable.storage.database import Database
from dayone.errors import Invalid, Misconfigured

# How much of each of these one model call may take.
_MODELS_SHARE = {"lease_seconds": 0.75, "nudge_seconds": 0.4}


class Settings(BaseModel):
    """What is unset is `None`, and an error only for the code that needs it (`require`)."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    database_url: str | None = Field(default=None, repr=False)
    cloud_sql_instance: str | None = None
    cloud_sql_user: str | None = None
    cloud_sql_database: str = "dayone"
    pool_size: int = Field(default=4, ge=1, le=100)
    webhook_secret: str | None = Field(default=None, repr=False)
    webhook_token: str | None = Field(default=None, repr=False)
    api_token: str | None = Field(default=None, repr=False)
    nudge_audience: str | None = None
    nudge_caller: str | None = None
    lease_seconds: float = Field(default=60, gt=0, le=3600)
    retry_seconds: float = Field(default=30, gt=0, le=3600)
    model_seconds: float = Field(default=8, gt=0, le=600)
    reply_seconds: float = Field(default=12, gt=0, le=300)
    nudge_seconds: float = Field(default=50, gt=0, le=1800)
    deployed: bool = False

    @property
    def for_model(self) -> float:
        """Short enough for a nudge to fit it in, so a try that a webhook had no time for is made there."""
        return min(
            self.model_seconds, *(float(getattr(self, name)) * share for name, share in _MODELS_SHARE.items())
        )

    @staticmethod
    def variable(field: str) -> str:
        return f"DAYONE_{field.upper()}"

    @classmethod
    def read(cls, environ: Mapping[str, str]) -> Self:
        given = {field: environ.get(cls.variable(field), "").strip() for field in cls.model_fields}
        values: dict[str, object] = {field: value for field, value in given.items() if value}
        values["deployed"] = "K_SERVICE" in environ  # Cloud Functions and Cloud Run set it.
        try:
            return cls.model_validate(values)._with_room_for_the_model()
        except ValidationError as error:
            problems = Invalid.from_validation(error).problems.items()
            raise Misconfigured(str(Invalid({cls.variable(f): cause for f, cause in problems}))) from None

    def _with_room_for_the_model(self) -> Self:
        """Limits that are not set grow with the model's. Deployed, a function's timeout must grow first."""
        needed = {name: math.ceil(self.model_seconds / share) for name, share in _MODELS_SHARE.items()}
        short = {
            name: least
            for name, least in needed.items()
            if getattr(self, name) * _MODELS_SHARE[name] < self.model_seconds
        }
        if "model_seconds" not in self.model_fields_set or not short:
            return self
        if self.deployed or short.keys() & self.model_fields_set:
            wanted = " and ".join(
                f"{self.variable(name)} of at least {least}" for name, least in short.items()
            )
            also = ", and functions whose timeout is longer than a nudge" if self.deployed else ""
            raise Misconfigured(f"DAYONE_MODEL_SECONDS={self.model_seconds:g} needs {wanted}{also}")
        return self.model_copy(update=short)

    def require(self, field: str) -> str:
        value = getattr(self, field)
        if value is None:
            raise Misconfigured(f"{self.variable(field)} is not set")
        return str(value)

    def webhook_secrets(self, field: str = "webhook_secret") -> list[str]:
        found = self.require(field).split()
        if not all(
            re.fullmatch(r"(whsec_)?([A-Za-z0-9+/]{4}){4,}([A-Za-z0-9+/]{2,3}={0,2})?", one) for one in found
        ):
            raise Misconfigured(
                f"{self.variable(field)} must be whsec_ followed by at least 16 characters of base64"
            )
        return found

    def webhook_tokens(self) -> list[str]:
        """There are several during a rotation, and none unless the setting is given."""
        found = (self.webhook_token or "").split()
        if any(len(token) < 32 for token in found):
            raise Misconfigured(
                "DAYONE_WEBHOOK_TOKEN must be at least 32 characters long: `openssl rand -hex 32` makes one"
            )
        if self.api_token in found:
            raise Misconfigured(
                "DAYONE_WEBHOOK_TOKEN must differ from DAYONE_API_TOKEN, which reads everything"
            )
        return found

    def database(self) -> Database:
        """A new pool, which opens nothing yet."""
        if instance := self.cloud_sql_instance:
            from dayone.durable.storage.cloud_sql import CloudSql

            cloud_sql = CloudSql(instance, self.require("cloud_sql_user"), self.cloud_sql_database)
            return Database("postgresql://", pool_size=self.pool_size, connect=cloud_sql.connect)
        url = self.database_url or "sqlite:///.dayone/dayone.db"
        if self.deployed and url.startswith("sqlite"):
            raise Misconfigured(
                "Without DAYONE_CLOUD_SQL_INSTANCE, DAYONE_DATABASE_URL must name Postgres: no disk lasts"
            )
        return Database(url, pool_size=self.pool_size)
