import logging

import pytest
from http_server import in_process
from model_server import ModelServer, failure

from reverie import Settings
from reverie.server.logs import log_as_json


@pytest.fixture
def json_logs(monkeypatch):
    """Returns what starts them, and puts logging back afterwards."""
    own = logging.getLogger("reverie")
    for logger in (logging.getLogger(), own):
        monkeypatch.setattr(logger, "handlers", [])
    level = own.level
    yield lambda: log_as_json(verbose=False)
    own.setLevel(level)


def test_text_that_a_model_repeats_reaches_neither_the_log_nor_an_outsider(
    sqlite_db, jsonl, capsys, json_logs
):
    json_logs()
    with (
        ModelServer(embeddings=lambda request: failure(400, f"bad input {request.body['input']}")) as models,
        in_process(sqlite_db, Settings(embedding_base_url=models.url)) as owner,
    ):
        secret = jsonl({"text": "We are buying Quokka", "channel": "board", "private": True})
        assert "Quokka" in owner.pool.get("acme").import_path(secret, include_private=True).notice
        sam = owner.with_token("sam", "review", "Sam")
        job = sam.finished(sam.post("imports", content=b'{"text": "Hello"}', filename="a.jsonl"))
    for shown in (job["report"]["notice"], capsys.readouterr().err):
        assert ("HTTP 400" in shown, "Quokka" in shown) == (True, False)
