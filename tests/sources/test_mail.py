from email.message import EmailMessage

import pytest
from exports import Read, write, write_zip


def mail(key, body, subtype="plain", charset="utf-8", **headers):
    message = EmailMessage()
    usual = {
        "From": "Zoë Lee <zoe@example.com>",
        "Date": "Tue, 3 Feb 2026 11:15:00 +0100",
        "Subject": "Re: Café",
    }
    for name, value in {**usual, "Message-ID": f"<{key}@example.com>", **headers}.items():
        message[name.replace("_", "-")] = value
    message.set_content(body, subtype, charset, cte="8bit")
    return message


def mbox(*messages):
    return b"".join(
        b"From zoe@example.com Tue Feb  3 10:15:00 2026\n" + bytes(each) + b"\n" for each in messages
    )


@pytest.fixture
def read(tmp_path):
    return lambda message: Read(write(tmp_path / "a.eml", bytes(message)))


def test_a_first_message_has_its_subject_sender_time_list_and_files(read):
    message = mail("a", "Déjà vu", charset="iso-8859-1", Subject="Café", List_Id="Team <eng.example.com>")
    message.add_attachment("not the sender's words", filename="plan.txt")

    result = read(message)

    assert result.said == [("Zoë Lee", "Café\n\nDéjà vu\n\n[file: plan.txt]")]
    assert (result.times, result.messages[0].channel.name) == (["2026-02-03T10:15:00+00:00"], "eng")


@pytest.mark.parametrize(
    "body",
    [
        "Yes.\nTomorrow.\n\nOn Tue, 3 Feb 2026 at 09:00, Sam <sam@example.com>\nwrote:\n\n> Will you?\n",
        "Am 03.02.2026 um 09:00 schrieb Sam:\n> Will you?\nYes.\n> When?\n>> Soon\nTomorrow.\n",
        "Yes.\nTomorrow.\n\n-----Original Message-----\nWill you?\n",
        "Yes.\nTomorrow.\n\nFrom: Sam\nSent: Tuesday\n\nWill you?\n",
        "Yes.\nTomorrow.\n\nOn 3 Feb 2026, Sam wrote:\nWill you?\n",
        "Yes.\nTomorrow.\n-- \nZoë, Example Ltd\n",
    ],
)
def test_quoted_mail_and_signatures_are_dropped(read, body):
    assert read(mail("a", body)).texts == ["Yes.\nTomorrow."]


def test_html_mail_is_read_as_text_without_its_quotations(read):
    html = "<style>p {}</style><p>Yes &amp; soon.</p><div>On 3 Feb, Sam wrote:</div>"
    html += '<p style="display: none">preview</p><p style="margin-top: 200000000em"></p>'
    html += "<blockquote><p>Will you?</p></blockquote>"

    assert read(mail("a", html, "html")).texts == ["Yes & soon."]


def test_replies_join_their_thread_in_any_order_and_no_address_is_stored(memory, tmp_path):
    messages = [
        mail("c", "three", In_Reply_To="<b@example.com>", Date="Tue, 10 Feb 2026 10:00:00 +0000"),
        mail("b", "two", References="<a@example.com>", Date="Wed, 4 Feb 2026 10:00:00 +0000"),
        mail("a", "one"),
        mail("z", "apart", From="sam@example.com"),
    ]

    memory.import_path(write_zip(tmp_path / "takeout.zip", {"Mail/All.mbox": mbox(*messages)}), embed=False)

    episodes = [memory.episode(episode.id).messages for episode in memory.episodes()]
    assert sorted([each.text for each in episode] for episode in episodes) == [
        ["apart"],
        ["one", "two", "three"],
    ]
    assert "example.com" not in repr(episodes)


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_a_large_mailbox_is_split_only_between_messages(tmp_path, ending):
    body = "Start\n\nFrom here on we meet at 10:15\nas agreed.\n>From me.\n" + "word\n" * 200
    content = mbox(*(mail(number, body) for number in range(2))) * 200

    texts = Read(write(tmp_path / "inbox", content.replace(b"\n", ending))).texts

    assert texts == [body.replace(">", "").strip()] * 400


def test_spam_is_skipped_and_automatic_mail_is_a_bots(tmp_path):
    content = mbox(
        mail("a", "Win!", X_Gmail_Labels="Spam,Unread"), mail("b", "Away", Auto_Submitted="auto-replied")
    )

    assert [(each.text, each.author.bot) for each in Read(write(tmp_path / "a.mbox", content)).messages] == [
        ("Away", True)
    ]


def test_mail_with_an_impossible_year_is_undated(read):
    assert read(bytes(mail("a", "Hello")).replace(b"2026", b"202611")).times == [None]
