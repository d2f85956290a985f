import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reverie.language.redaction import PLACEHOLDER, Redactor

STRICT = Redactor(b"one group")
KEEPING_LINKS = Redactor(b"one group", keep_links=True)
either_redactor = pytest.mark.parametrize("redactor", [STRICT, KEEPING_LINKS], ids=["strict", "keep_links"])
thorough = settings(max_examples=300)

# Invented, and put together here so that secret scanners find nothing in this file.
NOISE = "q7Rm2Xv9" * 5
TOKENS = [
    "AK" + "IA" + "Q7RM2XV9" * 2,
    "gh" + "p_" + NOISE,
    "github" + "_pat_" + NOISE,
    "gl" + "pat-" + NOISE,
    "xo" + "xb-" + "1234-5678-" + NOISE,
    "sk" + "-" + NOISE,
    "sk" + "-ant-api03-" + NOISE,
    "sk" + "_live_" + NOISE,
    "AI" + "za" + NOISE,
    "hf" + "_" + NOISE,
    "123456789" + ":AA" + NOISE,
    ".".join(["ey" + "J" + NOISE, "ey" + "J" + NOISE, NOISE]),
]
KEY_BEGIN = "-----BEGIN RSA " + "PRIVATE KEY-----"
KEY_END = "-----END RSA " + "PRIVATE KEY-----"
HARMLESS = [
    "v2.14.3, 10.0.19045.3803 and 1.0.0+20260203",
    "2026-02-03T10:15:00+02:00, 03.02.2026, 2026-02-03 10:15 and 9:30-10:45",
    "+1 2026-02-03 works",
    "call on 2026-02-03",
    "192.168.100.200:8080, 10.0.0.0/16 and fe80::1",
    "$1,250,000.00, 1 250 000 € and +31 000 000 000",
    "at +37.7749295, -122.4194155",
    "OPS-4155550132, #4155550132 and order 415-555-0132",
    "1738577700.123456 and 4155550132",
    "123e4567-e89b-12d3-a456-426614174000",
    "9fceb02 and 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "git@code.example.com:acme/billing.git",
    "ssh://git@code.example.com/acme/billing.git",
    "left-pad@1.2.3, @acme/ui@2.0.0-rc.final and logo@2x.png",
    "@priya.nair can you look",
    "github.com/acme/billing and socket.io/express",
    "sk-learn-compatible-estimators and task-4f9a8b7c6d5e4f3a2b1c",
    "password = request.form.password",
    "password=read_password(path)",
    "password = bcrypt($request->password);",
    "PASSWORD=$DB_PASSWORD and token: ${{ secrets.DEPLOY }}",
    "api_key=YOUR_API_KEY, password=<yours> and password=****",
    "password: str",
    "max_tokens=4096",
    "the password is wrong",
    "the password is in the vault",
    "the password is required.",
    "the token is expired",
    "use Bearer authentication",
]


def kinds(text, redactor=STRICT):
    """The redacted text, with each placeholder cut down to its kind."""
    return PLACEHOLDER.sub(lambda match: f"<{match[0][1:].partition(':')[0]}>", redactor.redact(text))


@either_redactor
@pytest.mark.parametrize("text", HARMLESS)
def test_figures_and_code_survive(text, redactor):
    assert redactor.redact(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Write to sam.lee+ops@mail.example.co.uk.", "Write to <email>."),
        ("'o'neil@example.com', _josé@example.es_", "'<email>', _<email>_"),
        ("or...sam@example.com,kim@example.com", "or...<email>,<email>"),
        ("[Sam](mailto:sam@example.com)", "[Sam](mailto:<email>)"),
        ("kim@example.com으로 请联系li@example.cn谢谢", "<email>으로 请联系<email>谢谢"),
    ],
)
def test_addresses_are_hidden_and_their_surroundings_kept(text, expected):
    assert kinds(text) == expected


def test_a_placeholder_depends_on_the_value_and_the_key():
    sam = STRICT.redact("sam@example.com")
    assert PLACEHOLDER.fullmatch(sam)
    assert sam == Redactor(b"one group").redact("Sam@Example.com")
    assert sam != STRICT.redact("kim@example.com")
    assert sam != Redactor(b"another group").redact("sam@example.com")


@pytest.mark.parametrize(
    "spellings",
    [
        ["+1 415 555 0132", "+14155550132", "(415) 555-0132", "415.555.0132", "1-415-555-0132"],
        ["+44 20 7946 0958", "+44 (0)20 7946 0958", "020 7946 0958"],
        ["+44 7700 900123", "07700 900123"],
        ["+33 6 39 98 12 34", "06 39 98 12 34"],
        ["+82 10-1234-5678", "010-1234-5678"],
    ],
)
def test_every_spelling_of_a_phone_number_gets_one_placeholder(spellings):
    (placeholder,) = {STRICT.redact(spelling) for spelling in spellings}
    assert kinds(placeholder) == "<phone>"
    assert placeholder != STRICT.redact("+1 415 555 0199")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("call me on 4155550132.", "call me on <phone>."),
        ("Tel: 0044 20 7946 0958", "Tel: <phone>"),
        ("Sam (+1 415 555 0132) knows", "Sam (<phone>) knows"),
        ("I rang +1 415 555 0132 10 times", "I rang <phone> 10 times"),
        ("415-555-0132 415-555-0199", "<phone> <phone>"),
        ("415-555-0132/415-555-0199", "<phone>/<phone>"),
        ("010-1234-5678로 주세요", "<phone>로 주세요"),
    ],
)
def test_phone_numbers_are_hidden_in_sentences(text, expected):
    assert kinds(text) == expected


def test_the_phone_library_loads_only_for_a_likely_number():
    script = (
        "import sys; from reverie.language.redaction import Redactor;"
        "Redactor(b'k').redact('+1, ship 2.4.1 on 2026-02-03'); print('phonenumbers' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token[:7])
def test_well_known_tokens_are_hidden(token):
    assert kinds(f"try `{token}` or {token}.") == "try `<secret>` or <secret>."


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("password={}", "marmalade"),
        ("DB_PASS={} ./run", "p@ss(w0rd!"),
        ("Server=db;Pwd={};Port=5432", "hunter2"),
        ('{{"password": "{}", "user": "sam"}}', "correct horse battery"),
        ("*Password:* {}", "hunter2"),
        ("the password is {}.", "marmalade"),
        ("The password for the staging db is {} until Friday", "hunter2!"),
        ("I changed the password to {}", "Winter2026"),
        ("run it with --password {}", "hunter2"),
        ("secret: password: {}", "hunter2"),
        ("비밀번호는 {}입니다", "hunter2"),
        ("aws_secret_access_key = {}", NOISE + "/+"),
        ("clientSecret: '{}',", NOISE),
        ("our API key is {}, keep it safe", NOISE),
        ("Authorization: Bearer {}", NOISE),
        ("Authorization: Basic {}", NOISE + "=="),
        ("curl -u sam:{} localhost", "marmalade"),
    ],
)
def test_a_value_that_is_named_as_a_secret_is_hidden(template, value):
    assert kinds(template.format(value)) == template.format("<secret>")


@pytest.mark.parametrize(
    ("block", "after"),
    [
        (f"{KEY_BEGIN}\n{NOISE}\nq7R=\n{KEY_END}", " is the key"),
        (f"{KEY_BEGIN}\\n{NOISE}\\n{KEY_END}", '\\n"}'),
        (f"{KEY_BEGIN}\n{NOISE}\n{NOISE}", "\nsorry, wrong window"),
        (f"{KEY_BEGIN}\nProc-Type: 4,ENCRYPTED\n\n{NOISE}\nq7Rm", "..."),
        (f"{KEY_BEGIN} {NOISE} {NOISE}", " and so on"),
    ],
)
def test_a_private_key_is_hidden_even_when_cut_short(block, after):
    assert kinds(f"Here: {block}{after}") == f"Here: <secret>{after}"


LINKS = [
    ("See https://wiki.example.com/plans/q3?tab=2#risks.", "See https://wiki.example.com."),
    ("[the plan](https://example.com/Plan_(draft)) is up", "[the plan](https://example.com) is up"),
    ("[the plan](example.com/plan)", "[the plan](example.com)"),
    ("(at http://localhost:8080/admin), then", "(at http://localhost:8080), then"),
    ("get('http://[::1]:9000/a?b[0]=1')", "get('http://[::1]:9000')"),
    ("www.example.com/a or docs.example.com/d/1", "www.example.com or docs.example.com"),
    ("https://example.com/@sam/post", "https://example.com"),
    ("https://example.com:8443/@sam", "https://example.com:8443"),
    ("https://example.com/plan에서 보세요", "https://example.com에서 보세요"),
    ("https://a.example.com/archives/C1/p1738577700123456?thread_ts=1738577700.1", "https://a.example.com"),
]


@pytest.mark.parametrize(("text", "expected"), LINKS)
def test_links_keep_label_scheme_and_host(text, expected):
    assert STRICT.redact(text) == expected


@pytest.mark.parametrize("text", [text for text, _ in LINKS])
def test_keep_links_keeps_the_path(text):
    assert KEEPING_LINKS.redact(text) == text


@pytest.mark.parametrize("credentials", ["app:hunter2", ":hunter2", "app:p@s/s#(1", "a@b.co:hunter2", NOISE])
def test_links_always_lose_their_credentials(credentials):
    link = "postgres://" + credentials + "@db.example.com:5432/billing"
    assert STRICT.redact(link) == "postgres://db.example.com:5432"
    assert KEEPING_LINKS.redact(link) == "postgres://db.example.com:5432/billing"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/a?page=2&access_token=abc&sort=up", "/a?page=2&access_token=<secret>&sort=up"),
        ("/a?X-Amz-Signature=abc#code=def", "/a?X-Amz-Signature=<secret>#code=<secret>"),
        ("/a?to=sam%40example.com", "/a?to=<email>"),
        (f"/{TOKENS[1]}/a", "/<secret>/a"),
    ],
)
def test_kept_links_lose_their_private_values(path, expected):
    assert kinds(f"https://example.com{path}", KEEPING_LINKS) == f"https://example.com{expected}"


@either_redactor
@pytest.mark.parametrize("start", ["hooks.slack" + ".com/services/T1/B2/", "example.com/api/webhooks/12/"])
def test_a_webhook_is_a_secret_as_a_whole(start, redactor):
    assert kinds(f"Post to https://{start}{NOISE}.", redactor) == "Post to <secret>."


FRAGMENTS = [
    *TOKENS,
    *"@.:=/?&#()[]'\"+- \n",
    *["sam@example.com", "https://", "example.com", "www.", "password", "token=", " is ", "Bearer ", "tel:"],
    *["+1 415 555 0132", "415-555-0132", "hunter2", "[secret:3fa9c1]", "curl -u a:", KEY_BEGIN, KEY_END],
]
tangles = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4), max_size=14).map("".join)
prose = st.lists(st.sampled_from(["ask", "Sam,", "by", "v2.1", "(soon)", "배포", "👍", "\n"])).map(" ".join)
private_values = st.sampled_from([*TOKENS, "+44 20 7946 0958"]) | st.from_regex(
    r"[a-z]{4,9}(\.[a-z0-9]{1,9})?@[a-z]{1,9}\.(com|org|co\.uk)", fullmatch=True
)


@either_redactor
@thorough
@given(text=tangles)
def test_redacting_twice_changes_nothing(text, redactor):
    once = redactor.redact(text)
    assert redactor.redact(once) == once


@either_redactor
@thorough
@given(before=prose, value=private_values, after=prose)
def test_a_private_value_gets_the_same_placeholder_in_any_prose(before, value, after, redactor):
    assert redactor.redact(f"{before} {value} {after}") == f"{before} {STRICT.redact(value)} {after}"


@thorough
@given(
    st.uuids() | st.ip_addresses() | st.datetimes() | st.integers() | st.binary(max_size=32).map(bytes.hex)
)
def test_identifiers_and_moments_survive(value):
    assert STRICT.redact(f"It was {value}, I think") == f"It was {value}, I think"


@pytest.mark.parametrize("unit", ["a", "a.", "1 ", "a@", "eyJ-", "sk-", "token=", "a://b:", "(", KEY_BEGIN])
def test_an_address_is_found_after_a_very_long_repetition(unit):
    assert kinds(unit * (200_000 // len(unit)) + "\n\nask sam@example.com").endswith("ask <email>")
