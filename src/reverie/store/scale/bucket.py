"""S3, or a service like it such as MinIO: an object for each long text."""

from collections.abc import Iterable
from contextlib import AbstractContextManager

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from reverie.errors import ServiceError
from reverie.settings import Settings
from reverie.store.scale.engines import TIMEOUT_SECONDS
from reverie.store.scale.protocols import failing_as


class Bucket:
    def __init__(self, settings: Settings) -> None:
        self._name = settings.s3_content_bucket
        secret = settings.s3_secret_key
        with _call():
            self._client = boto3.Session().client(
                "s3",
                endpoint_url=settings.s3_endpoint_url,
                aws_access_key_id=settings.s3_access_key,
                aws_secret_access_key=secret.get_secret_value() if secret else None,
                config=Config(
                    connect_timeout=TIMEOUT_SECONDS,
                    read_timeout=TIMEOUT_SECONDS,
                    retries={"total_max_attempts": 2},
                ),
            )

    def close(self) -> None:
        self._client.close()

    def check(self) -> None:
        with _call():
            self._client.head_bucket(Bucket=self._name)

    def put(self, name: str, text: str) -> None:
        with _call():
            self._client.put_object(Bucket=self._name, Key=name, Body=text.encode())

    def get(self, name: str) -> str:
        with _call():
            try:
                content: bytes = self._client.get_object(Bucket=self._name, Key=name)["Body"].read()
            except self._client.exceptions.NoSuchKey:
                raise ServiceError(
                    f"The bucket has no object {name}: restore it, or remove what has the id in its name."
                ) from None
            return content.decode()

    def names(self, prefix: str) -> set[str]:
        with _call():
            pages = self._client.get_paginator("list_objects_v2").paginate(Bucket=self._name, Prefix=prefix)
            return {each["Key"] for page in pages for each in page.get("Contents", ())}

    def delete(self, names: Iterable[str]) -> None:
        with _call():
            for name in names:
                for version in self._versions(name):
                    self._client.delete_object(Bucket=self._name, Key=name, **version)

    def _versions(self, name: str) -> list[dict[str, str]]:
        """Where the bucket keeps versions, deleting by name only hides them. The newest comes last."""
        if "VersionId" not in self._client.head_object(Bucket=self._name, Key=name):
            return [{}]
        pages = self._client.get_paginator("list_object_versions").paginate(Bucket=self._name, Prefix=name)
        return [{"VersionId": each["VersionId"]} for page in pages for each in page.get("Versions", ())][::-1]


def _call() -> AbstractContextManager[None]:
    return failing_as("The bucket", "the S3_ settings", BotoCoreError, ClientError, ValueError)
