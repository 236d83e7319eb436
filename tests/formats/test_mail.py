import email
import email.policy
import mailbox
from email.message import EmailMessage

import pytest

import identifinder

BODY = "Dear Iñaki,\n\nFrom Peñalbrú we go to " + "a far place, " * 9 + "and Rome.\n"
HEADERS = "From: José Ruiz <jr@example.org>\nSubject: Zoë’s trip\n"


def mail(body=BODY, **options):
    message = EmailMessage()
    message["Received"] = "from a.example.org"
    message["From"], message["Subject"] = "José Ruiz <jr@example.org>", "Zoë’s trip"
    message.set_content(body, **options)
    return message


@pytest.mark.parametrize("policy", [email.policy.default, email.policy.SMTPUTF8])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
@pytest.mark.parametrize("cte", ["base64", "quoted-printable", "8bit"])
def test_headers_and_body_are_decoded(read, cte, charset, policy):
    result = read(mail(cte=cte, charset=charset).as_bytes(policy=policy))
    assert (result.texts, result.warning) == ([f"{HEADERS}\n{BODY}"], "")


def test_a_body_in_any_charset(read):
    text = "東京へ行く\n"
    assert read(mail(text, charset="shift_jis", cte="8bit").as_bytes()).texts[0].endswith(text)


def test_stray_spaces_and_old_line_ends(read):
    raw = mail(cte="base64").as_bytes()
    for saved in (raw.replace(b"\n", b" \n").replace(b"\n \n", b"\n\n"), raw.replace(b"\n", b"\r")):
        assert read(saved, "a.eml").texts == [f"{HEADERS}\n{BODY}"]


def test_spaces_after_a_soft_line_break_are_padding(read):
    raw = (
        b"To: a\nContent-Transfer-Encoding: quoted-printable\n\nJos\xc3\xa9 left Lon= \r\ndon.=20\n"
    )
    assert read(raw, "a.eml").texts == ["To: a\n\nJosé left London. \n"]


def test_parts(read):
    message = mail("Plain\n")
    message.add_alternative("<p>Plain</p>", subtype="html")
    message.add_attachment("Notes on Ada\n", filename="notes.txt")
    message.add_attachment(b"\x89PNG", "image", "png")
    message.add_attachment(mail("<style>p{}</style><p>Bob &amp;\nCy<br>Di</p>", subtype="html"))
    result = read(message.as_bytes())
    assert result.texts == [f"{HEADERS}\nPlain\n\nNotes on Ada\n\n{HEADERS}\nBob & Cy\nDi\n"]
    assert "image/png" in result.warning


def test_a_mail_pasted_into_a_text_file_stays_as_it_is(read):
    text = "From: Ada\r\nTo:   Bob\r\n\r\nHello"
    assert read(text).texts == [text]
    assert read(text, "a.eml").texts == ["From: Ada\nTo: Bob\n\nHello\n"]


def test_mbox(read, refusal, read_path, tmp_path):
    box = mailbox.mbox(tmp_path / "box")
    box.add(mail(cte="8bit"))
    box.add(mail("Bye\n", cte="base64"))
    box.close()
    assert read_path(tmp_path / "box").texts == [f"{HEADERS}\n{BODY}", f"{HEADERS}\nBye\n"]
    damaged = (tmp_path / "box").read_bytes().replace(b"QnllCg==", b"Qnl!l")
    assert refusal(damaged) == "13: the mail's base64 is damaged"
    assert len(read(damaged, skip_bad=True)) == 1


def test_a_mail_is_written_from_its_text_alone(read_path, tmp_path):
    texts = [f"From: [PERSON] <[EMAIL]>\nSubject: Zoë\n\n{BODY}", "No headers\n"]
    documents = [identifinder.Document(text) for text in texts]
    identifinder.write(documents, tmp_path / "a.mbox")
    assert read_path(tmp_path / "a.mbox").texts == texts
    assert len(mailbox.mbox(tmp_path / "a.mbox")) == 2
    identifinder.write(documents[:1], tmp_path / "a.eml")
    message = email.message_from_bytes(
        (tmp_path / "a.eml").read_bytes(), policy=email.policy.default
    )
    assert (message["Subject"], message.get_content()) == ("Zoë", BODY)
    with pytest.raises(identifinder.InputError, match="one mail"):
        identifinder.write(documents, tmp_path / "b.eml")
