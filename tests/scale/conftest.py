"""Real engines. A test is skipped unless its engine's variable is set, but for Qdrant's local mode.

REVERIE_TEST_QDRANT  a server's URL
REVERIE_TEST_NEO4J   bolt://USER:PASSWORD@HOST:PORT/DATABASE[,DATABASE], all of which the tests empty
REVERIE_TEST_S3      http://ACCESS_KEY:SECRET_KEY@HOST:PORT
"""

import os
import socket
import uuid
from urllib.parse import urlsplit

import pytest
from filelock import FileLock


def service(name):
    if not (url := os.environ.get(f"REVERIE_TEST_{name}")):
        pytest.skip(f"REVERIE_TEST_{name} is not set")
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.hostname}:{parts.port}", parts


@pytest.fixture
def nowhere():
    """An address of our own at which nothing listens: an engine that is down."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture
def silent(monkeypatch):
    """An address of our own that takes connections and never answers: an engine that hangs."""
    for adapter in ("bucket", "engines", "neo4j"):
        monkeypatch.setattr(f"reverie.store.scale.{adapter}.TIMEOUT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as listening:
        yield f"127.0.0.1:{listening.getsockname()[1]}"


@pytest.fixture
def qdrant(tmp_path):
    """Each engine's fixture is its settings."""
    client = pytest.importorskip("qdrant_client")
    server, prefix = os.environ.get("REVERIE_TEST_QDRANT"), f"test_{uuid.uuid4().hex}"
    yield {"qdrant_url": server or str(tmp_path / "qdrant"), "qdrant_collection": prefix}
    if server:
        client.QdrantClient(server).delete_collection(f"{prefix}_384")


@pytest.fixture
def hnsw(db):
    if "://" not in db:
        pytest.skip("HNSW is PostgreSQL's")
    return {"hnsw_from": 1}


@pytest.fixture
def bolt(tmp_path_factory):
    """Runs Cypher past Reverie. There is one server, so the processes of a run take turns."""
    address, parts = service("NEO4J")
    import neo4j

    databases = parts.path.strip("/").split(",")
    with (
        FileLock(tmp_path_factory.getbasetemp().parent / "neo4j.lock"),
        neo4j.GraphDatabase.driver(
            address, auth=(parts.username, parts.password), telemetry_disabled=True
        ) as driver,
    ):

        def run(query, database=databases[0]):
            return [record.value() for record in driver.execute_query(query, database_=database).records]

        for database in databases:
            run("MATCH (n) DETACH DELETE n", database)
        yield run


@pytest.fixture
def neo4j(bolt):
    address, parts = service("NEO4J")
    return {
        "neo4j_url": address,
        "neo4j_user": parts.username,
        "neo4j_password": parts.password,
        "neo4j_databases": dict(zip(("default", "other"), parts.path.strip("/").split(","), strict=False)),
    }


@pytest.fixture
def bucket():
    address, parts = service("S3")
    import boto3

    keys = {"aws_access_key_id": parts.username, "aws_secret_access_key": parts.password}
    made = boto3.resource("s3", endpoint_url=address, **keys).create_bucket(Bucket=f"test-{uuid.uuid4().hex}")
    yield made
    for each in made.object_versions.all():
        each.delete()
    made.delete()


@pytest.fixture
def s3(bucket):
    address, parts = service("S3")
    return {
        "s3_content_bucket": bucket.name,
        "s3_endpoint_url": address,
        "s3_access_key": parts.username,
        "s3_secret_key": parts.password,
    }
