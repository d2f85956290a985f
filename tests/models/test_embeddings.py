import pytest
from huggingface_hub import hf_hub_download
from json_server import Response
from model_server import ModelServer, failure

from reverie import Memory, ModelError, Settings
from reverie.settings import DEFAULT_ENCODER

MEANINGS = [("kitten", "feline"), ("bicycle", "cycling"), ("soup", "broth")]
LINES = [{"id": word, "channel": word, "text": f"the {word} arrived"} for word, _ in MEANINGS]


def by_meaning(request):
    """Only these vectors can tell that a kitten is feline."""
    width = request.body.get("dimensions", 16)
    rows = [
        [float(any(word in text for word in pair)) for pair in MEANINGS] for text in request.body["input"]
    ]
    return [[*row, *[0.01] * (width - len(row))] for row in rows]


def served(server, **changes):
    return Settings(**{"embedding_base_url": server.url, "embedding_model": "served", **changes})


def sent(server):
    return [text for request in server.requests for text in request.body["input"]]


def finds_by_meaning(memory):
    return all([hit.source_id for hit in memory.search(other, 1)] == [word] for word, other in MEANINGS)


def notice(memory):
    return memory.recall("kitten").score_details.get("notice", "")


@pytest.fixture
def encoder():
    with ModelServer(embeddings=by_meaning) as running:
        yield running


def test_a_served_model_gets_small_batches_with_its_name_and_key(db, encoder, jsonl):
    filler = [{"text": f"filler {number}"} for number in range(70)]
    with Memory(db, settings=served(encoder, embedding_api_key="made-up")) as memory:
        assert memory.import_path(jsonl(*LINES, *filler)).embedded == 73
        assert [len(request.body["input"]) for request in encoder.requests] == [32, 32, 9]
        assert finds_by_meaning(memory)
    first = encoder.requests[0]
    assert (first.body["model"], first.headers["authorization"]) == ("served", "Bearer made-up")
    assert "dimensions" not in first.body


def test_dimensions_are_asked_for_and_checked(db, encoder, jsonl):
    with Memory(db, settings=served(encoder, embedding_dimensions=5)) as memory:
        memory.import_path(jsonl(*LINES))
        assert finds_by_meaning(memory)
    with (
        ModelServer(embeddings=[[[1.0] * 16]]) as deaf,
        Memory(db, "other", settings=served(deaf, embedding_dimensions=5)) as memory,
    ):
        assert "EMBEDDING_DIMENSIONS" in memory.import_path(jsonl(LINES[0])).notice


def test_vectors_are_matched_to_texts_by_index(db, jsonl):
    def backwards(request):
        data = [{"index": index, "embedding": row} for index, row in enumerate(by_meaning(request))]
        return Response({"data": data[::-1]})

    with ModelServer(embeddings=backwards) as server, Memory(db, settings=served(server)) as memory:
        memory.import_path(jsonl(*LINES))
        assert finds_by_meaning(memory)


@pytest.mark.parametrize(
    "rubbish",
    [
        [[1.0, 0.0]],
        [[1.0], [1.0, 0.0], [1.0]],
        [[], [], []],
        [[float("nan")]] * 3,
        ["AAAA"] * 3,
        Response(b"<html>Welcome</html>"),
        failure(500, "input too long"),
    ],
    ids=["too few", "uneven", "empty", "not numbers", "base64", "a page", "an error"],
)
def test_a_rubbish_reply_stores_no_vector_and_loses_no_text(db, jsonl, rubbish):
    with ModelServer(embeddings=[rubbish]) as server, Memory(db, settings=served(server)) as memory:
        assert memory.import_path(jsonl(*LINES)).notice.startswith("Keyword search only")
        assert (memory.status().pending_vectors, memory.status().embedding_model) == (3, None)
        assert memory.search("kitten")[0].source_id == "kitten"


def test_a_model_is_loaded_from_a_folder(db, jsonl, tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    settings = Settings(embedding_model=str(folder))
    (folder / "tokenizer.json").symlink_to(hf_hub_download(DEFAULT_ENCODER, "tokenizer.json"))
    with Memory(db, settings=settings) as memory:
        assert "it has no model.onnx" in memory.import_path(jsonl(*LINES)).notice
    (folder / "model.onnx").symlink_to(hf_hub_download(DEFAULT_ENCODER, "onnx/model_quantized.onnx"))
    with Memory(db, settings=settings) as memory:
        assert memory.embed() == 3
        assert finds_by_meaning(memory)


def test_two_models_are_never_mixed_until_reindex_switches(db, encoder, jsonl):
    with Memory(db, settings=served(encoder)) as memory:
        memory.import_path(jsonl(*LINES[:2]))
    with Memory(db, settings=served(encoder, embedding_model="another")) as memory:
        assert "reverie reindex" in memory.import_path(jsonl(LINES[2])).notice
        assert "reverie reindex" in notice(memory)
        assert len(sent(encoder)) == 2
        assert memory.reindex() == 3
        assert memory.status().embedding_model == "another (served)"
        assert finds_by_meaning(memory)


def test_a_model_that_changes_its_width_under_one_name_is_noticed(db, encoder, jsonl):
    with Memory(db, settings=served(encoder)) as memory:
        memory.import_path(jsonl(*LINES))
    with ModelServer(embeddings=[[[1.0] * 8]]) as narrow, Memory(db, settings=served(narrow)) as memory:
        assert "8 dimensions, not 16" in notice(memory)


def test_reindex_with_a_broken_model_keeps_the_vectors(db, encoder, jsonl):
    with Memory(db, settings=served(encoder)) as memory:
        memory.import_path(jsonl(*LINES))
        with (
            ModelServer() as broken,
            Memory(db, settings=served(broken, embedding_model="another")) as other,
            pytest.raises(ModelError, match="EMBEDDING_MODEL"),
        ):
            other.reindex()
        assert finds_by_meaning(memory)


def test_interrupted_embedding_resumes_where_it_stopped(sqlite_db, encoder, jsonl):
    def interrupt(progress):
        if progress.done:
            raise KeyboardInterrupt

    with Memory(sqlite_db, settings=served(encoder)) as memory:
        memory.import_path(jsonl(*({"thread": str(n), "text": f"item {n}"} for n in range(600))), embed=False)
        with pytest.raises(KeyboardInterrupt):
            memory.embed(interrupt)
        pending = memory.status().pending_vectors
        assert 0 < pending < 600
        assert memory.embed() == pending
    assert len(sent(encoder)) == 600


def test_importing_again_embeds_nothing(db, encoder, jsonl):
    with Memory(db, settings=served(encoder)) as memory:
        assert [memory.import_path(jsonl(*LINES)).embedded for _ in range(2)] == [3, 0]
    assert len(sent(encoder)) == 3


def test_without_a_reachable_model_search_is_by_keyword_and_says_so(db, jsonl):
    with ModelServer(embeddings=by_meaning) as server, Memory(db, settings=served(server)) as memory:
        memory.import_path(jsonl(*LINES))
    with Memory(db, settings=served(server)) as memory:
        memory.remember("the parcel arrived", source_id="parcel")
        assert memory.search("parcel")[0].source_id == "parcel"
        assert "Keyword search only" in notice(memory)
        assert "cannot be reached" in notice(memory)
