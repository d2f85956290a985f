"""S3, or a service like it such as MinIO: an object for each long text."""

from collections.abc import Iterable
from contextlib import AbstractContextManager

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from reverie.settings import Settings
from reverie.store.scale.protocols import TIMEOUT_SECONDS, failing_as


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
            content: bytes = self._client.get_object(Bucket=self._name, Key=name)["Body"].read()
            return content.decode()

    def names(self, prefix: str) -> set[str]:
        with _call():
            pages = self._client.get_paginator("list_objects_v2").paginate(Bucket=self._name, Prefix=prefix)
            return {each["Key"] for page in pages for each in page.get("Contents", ())}

    def delete(self, names: Iterable[str]) -> None:
        with _call():
            for name in names:
                self._client.delete_object(Bucket=self._name, Key=name)


def _call() -> AbstractContextManager[None]:
    return failing_as("The bucket", "the S3_ settings", BotoCoreError, ClientError, ValueError)
