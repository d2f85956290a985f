"""Configuration: passed to `Memory`, or read from the environment under each field's name in capitals."""

import os
from pathlib import Path
from typing import Annotated, Any

from platformdirs import user_data_path
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    SecretStr,
    ValidationError,
    field_validator,
)

from reverie.errors import InputError

DEFAULT_GROUP = "default"
NOBODY = "(nobody)"  # a reader who is in no private channel
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"

Seconds = Annotated[float, Field(gt=0, le=86_400)]


def default_database() -> Path:
    return user_data_path("reverie", appauthor=False) / "reverie.db"


def store_file(db: str | None) -> Path | None:
    """None for a store that is not a file."""
    if db and ("://" in db or db == ":memory:"):
        return None
    location = default_database() if db is None else db
    return Path(os.path.expanduser(location))  # noqa: PTH111  # Path's own raises on ~typo


def missing_store(db: str | None) -> Path | None:
    """The file that opening this store would create, if any."""
    file = store_file(db)
    return file if file and not os.access(file, os.F_OK) else None


class Settings(BaseModel):
    """The models and engines in use. With the defaults, nothing leaves the machine but one model download."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    embedding_model: str = DEFAULT_ENCODER
    embedding_base_url: str | None = None
    embedding_api_key: SecretStr | None = None
    embedding_dimensions: PositiveInt | None = None
    embedding_timeout: Seconds = 60

    chat_base_url: str | None = None
    chat_model: str | None = None
    chat_api_key: SecretStr | None = None
    chat_reasoning_tokens: NonNegativeInt = 0
    chat_timeout: Seconds = 120
    chat_concurrency: int = Field(default=4, ge=1, le=64)
    chat_calls_per_sleep: NonNegativeInt = 500

    crustdata_api_key: SecretStr | None = None
    crustdata_base_url: str = "https://api.crustdata.com"

    slack_token: SecretStr | None = None
    slack_base_url: str = "https://slack.com/api/"

    hnsw_from: PositiveInt = 500_000  # vectors in one group, on PostgreSQL with pgvector

    qdrant_url: str | None = None  # or a folder, for the client's local mode
    qdrant_collection: str | None = None
    qdrant_api_key: SecretStr | None = None

    neo4j_url: str | None = None
    neo4j_databases: dict[str, str] = {}  # by group
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr | None = None

    s3_content_bucket: str | None = None
    s3_endpoint_url: str | None = None
    s3_access_key: str | None = None
    s3_secret_key: SecretStr | None = None

    @field_validator("neo4j_databases", mode="before")
    @classmethod
    def _pairs(cls, given: object) -> object:
        """Reads "acme=neo4j,other=second"."""
        if not isinstance(given, str):
            return given
        pairs = [[side.strip() for side in pair.rpartition("=")[::2]] for pair in given.split(",")]
        if not all(map(all, pairs)):
            raise ValueError("it should list group=database, with commas between")
        return dict(pairs)

    def __init__(self, **values: Any) -> None:
        found = {name: value for name in type(self).model_fields if (value := os.environ.get(name.upper()))}
        try:
            super().__init__(**found | values)
        except ValidationError as error:
            fault = error.errors()[0]
            name = str(fault["loc"][0]).upper()
            raise InputError(
                f"The setting {name} is not valid ({fault['msg']}): change or unset it."
            ) from None
