"""Search finds a message by its words in any script, by its meaning, and by the conversation around it."""

import pytest

from reverie import InputError, Memory

CHATTER = [
    "The printer on the second floor is out of toner again",
    "Lunch is at the noodle place today",
    "I moved the standup to half past nine",
    "Remember to water the fern by the window",
    "The quarterly numbers look fine to me",
    "Parking will be closed for resurfacing",
    "Somebody left a green umbrella in the lobby",
    "The fire drill went smoothly",
    "Please update your passwords this month",
    "We ordered two more standing desks",
    "The bakery downstairs has new owners",
    "My train was cancelled so I am working from home",
]


def apart(*lines):
    """Each text, or dictionary, as a conversation of its own, among some chatter."""
    given = [{"text": line} if isinstance(line, str) else line for line in (*lines, *CHATTER)]
    return [{"id": str(number), "thread": f"t{number}", **line} for number, line in enumerate(given)]


def texts(hits):
    return [hit.text for hit in hits]


WORDED = {
    "배포": "금요일에 배포를 진행합니다",
    "数据库迁移": "我们下周开始数据库迁移工作",
    "猫": "办公室里有一只猫在睡觉",
    "リリース": "来週の火曜日にリリースします",
    "ประชุม": "พรุ่งนี้มีประชุมตอนเช้า",
    "резервная копия": "Резервная копия готова",
    "cafe munchen": "Treffpunkt ist das Café in München",
    "Ørsted résumé": "Send the resume to Orsted",
    "OPS-73": "OPS-73 is waiting for review",
    "OPS-37": "OPS-37 has 73 comments",
    "retry_backoff_ms": "Raise retry_backoff_ms to 400",
    "parse header": "The crash is in parseHeaderBlock",
    "9f3c2ab": "Reverted in 9f3c2ab",
    "v2.14.1": "Pinned the driver at v2.14.1",
    "wifi": "The wi-fi drops in the attic",
    "migrating": "Both migrations ran",
    "kuberentes": "The kubernetes upgrade is done",
    "recieved parcel": "We received it",
    "to be or not to be": "To be or not to be, that was his whole speech",
}


@pytest.fixture(scope="module", params=[True, False], ids=["with vectors", "by keyword"])
def worded(request, tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("worded") / "memory.db") as memory:
        for line in apart(*WORDED.values()):
            memory.remember(line["text"], thread=line["thread"], embed=request.param)
        yield memory


@pytest.mark.parametrize(("query", "text"), WORDED.items())
def test_a_message_is_found_first_by_its_words(worded, query, text):
    assert worded.search(query)[0].text == text


@pytest.mark.parametrize(
    "query",
    [
        '"toner',
        "toner*",
        "toner AND (",
        "NEAR(toner",
        "text:toner",
        "-toner^",
        "toner'; --",
        "%toner_\\",
        "¿toner?\0",
    ],
)
def test_punctuation_and_operators_in_a_query_are_only_text(worded, query):
    assert worded.search(query)[0].text == CHATTER[0]


@pytest.mark.parametrize(
    "query",
    ["???", '""', "|", "🦆", "photosynthesis in cacti", "Who won the Battle of Hastings?", "양자역학"],
)
def test_a_query_that_nothing_is_about_finds_nothing(worded, query):
    assert worded.search(query) == []


def test_a_real_word_is_not_taken_for_a_slip(worded):
    assert CHATTER[1] not in texts(worded.search("punch"))  # one letter from "lunch"


def test_an_empty_query_is_refused(worded):
    with pytest.raises(InputError, match="empty"):
        worded.search("  ")


def test_every_script_is_matched_on_every_database(memory, jsonl):
    memory.import_path(jsonl(*apart(*WORDED.values())), embed=False)
    assert {query: memory.search(query)[0].text for query in WORDED} == WORDED


def test_a_message_is_found_by_its_meaning_alone(memory, jsonl):
    memory.import_path(jsonl(*apart("Our puppy chewed through the sofa")))
    assert memory.search("dog ruined furniture")[0].source_id == "0"


def test_a_long_message_is_searchable_to_its_last_line(memory, jsonl):
    minutes = "\n".join(f"Item {number} was carried over without discussion." for number in range(2_000))
    memory.import_path(jsonl(*apart(f"{minutes}\nThe spare key is under the geranium.")), embed=False)
    (hit,) = memory.search("geranium")
    assert hit.quote.endswith("under the geranium.")
    assert len(hit.quote) < 1_000 < len(hit.text)


def test_a_message_whose_vector_is_pending_is_ranked_with_the_rest(memory, jsonl):
    memory.import_path(jsonl(*apart("The boiler is noisy")))
    memory.remember("The boiler engineer comes on Tuesday", embed=False)
    assert "Tuesday" in memory.search("boiler engineer")[0].text


def test_a_note_is_not_returned_for_merely_being_next_to_a_match(memory):
    for text in ("Lunch is at noon", "The invoices go out on Mondays", "The fern needs water"):
        memory.remember(text, author="Ada")
    assert texts(memory.search("invoices")) == ["The invoices go out on Mondays"]


@pytest.mark.parametrize("embed", [True, False])
def test_a_reply_is_found_by_the_topic_of_its_thread(memory, jsonl, embed):
    thread = [
        {"thread": "q", "author": "Ada", "text": "Which port does the metrics exporter listen on?"},
        {"thread": "q", "author": "Ben", "text": "9464, unless you override it"},
    ]
    memory.import_path(
        jsonl(*apart(*thread, {"author": "Cy", "text": "8080, unless you override it"})), embed=embed
    )
    found = texts(memory.search("What port is the metrics exporter on?"))
    assert thread[1]["text"] in found[:2]
    assert "8080, unless you override it" not in found[:2]


TRIPS = [
    {
        "author": "Ada Okoye",
        "channel": "travel",
        "at": "2025-03-10T09:00:00Z",
        "text": "I went hiking in Wales",
    },
    {
        "author": "Ben Strand",
        "channel": "travel",
        "at": "2025-06-10T09:00:00Z",
        "text": "I went hiking in Corsica",
    },
    {
        "author": "Ada Okoye",
        "channel": "random",
        "at": "2025-09-10T09:00:00Z",
        "text": "I went hiking in Slovenia",
    },
]


@pytest.mark.parametrize(
    ("question", "place"),
    [("Where did Ben go hiking?", "Corsica"), ("Where did Ada hike in September 2025?", "Slovenia")],
)
def test_the_person_and_date_in_a_question_pick_among_like_messages(memory, jsonl, question, place):
    memory.import_path(jsonl(*apart(*TRIPS)))
    assert place in memory.search(question)[0].text


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"channel": "travel"}, {"0", "1"}),
        ({"channel": "#random"}, {"2"}),
        ({"author": "Ben"}, {"1"}),
        ({"author": ["ada okoye"], "channel": "travel"}, {"0"}),
        ({"since": "2025-06-10"}, {"1", "2"}),
        ({"since": "2025-04-01", "until": "2025-06-10"}, {"1"}),
        ({"channel": "nowhere"}, set()),
    ],
)
def test_filters_keep_only_their_messages(memory, jsonl, filters, found):
    memory.import_path(jsonl(*apart(*TRIPS)))
    assert {hit.source_id for hit in memory.search("hiking", **filters)} == found


def test_a_filter_reaches_a_message_that_many_better_matches_would_hide(memory, jsonl):
    rare = {"channel": "quiet", "text": "Among much else that day, there was a rollback of some sort"}
    memory.import_path(jsonl(*apart(rare, *(f"rollback {number}" for number in range(300)))), embed=False)
    assert texts(memory.search("rollback", channel="quiet")) == [rare["text"]]
    assert len(memory.search("rollback", limit=200)) == 200


def test_an_old_message_is_found_by_words_that_are_each_very_common(sqlite_db, jsonl):
    newer = ({"text": f"{word} {number}"} for number in range(8_100) for word in ("build", "green"))
    with Memory(sqlite_db) as memory:
        memory.import_path(jsonl({"text": "build green"}, *newer), embed=False)
        assert memory.search("green build")[0].text == "build green"
