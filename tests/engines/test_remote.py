"""What holds for every adapter that speaks HTTP."""

import gzip
import json
import time
from email.utils import formatdate

import pytest
from support.eventually import eventually
from support.servers.base import Reply
from support.servers.harness import in_background
from support.servers.openai import completion, error

from cueline.engines import remote
from cueline.engines.faults import Failed, Lost, NeedsOperator, Rejected, Stopped, Unavailable
from cueline.errors import ConfigError


@pytest.fixture
def chat(serve):
    return serve("openai-chat")


def test_a_server_that_is_down_is_unavailable(service):
    engine, job = service.engine(), service.job()
    service.server.crash()
    for call in (engine.probe, lambda: engine.render(job)):
        with pytest.raises(Unavailable, match=r"^connection refused$"):
            call()


def test_a_crash_during_a_job_is_a_loss(service):
    service.server.gate.clear()
    rendering = in_background(service.render)
    eventually(lambda: service.server.working)
    service.server.restart()
    assert isinstance(rendering.exception(60), Lost)


def test_a_stop_ends_a_job_that_the_server_is_still_working_on(service):
    job = service.job()
    service.server.gate.clear()
    rendering = in_background(service.engine().render, job)
    eventually(lambda: service.server.working)
    job.stop()
    assert isinstance(rendering.exception(60), Stopped)


def test_a_wrong_key_needs_an_operator_and_is_not_quoted(service, monkeypatch):
    monkeypatch.setenv("KEY", "sk-wrong")
    service.server.key = "Bearer sk-right"
    with pytest.raises(NeedsOperator, match="401") as raised:
        service.engine(api_key_env="KEY").probe()
    assert "sk-wrong" not in str(raised.value)


@pytest.mark.parametrize(
    ("reply", "fault", "cause"),
    [
        (error(400, "Flagged.", "moderation_blocked"), Rejected, "HTTP 400: Flagged."),
        (Reply(422, {"detail": [{"msg": "Field required"}]}), Rejected, "Field required"),
        (error(400, "Limit reached", "billing_hard_limit_reached"), NeedsOperator, "Limit"),
        (error(403, "Verify your organization"), NeedsOperator, "Verify"),
        (error(404, "model 'x' not found, try pulling it"), NeedsOperator, "try pulling"),
        (error(429, "No quota", "insufficient_quota"), NeedsOperator, "No quota"),
        (Reply(301, headers={"Location": "/elsewhere"}), NeedsOperator, "correct its url"),
        (error(408, "Slow"), Unavailable, "Slow"),
        (error(409, "Locked"), Unavailable, "Locked"),
        (error(429, "Slow down", "rate_limit_exceeded"), Unavailable, "Slow down"),
        (error(503, "Loading model"), Unavailable, "Loading model"),
        (Reply(502, b"<html>nginx</html>"), Lost, "^HTTP 502: Bad Gateway$"),
        (Reply(500, {"error": "OutOfMemoryError", "errors": "CUDA out"}), Failed, "CUDA out"),
        (Reply(500, b"\xff broke\nbadly"), Failed, "broke badly"),
        (Reply(200, b"<html>Sign in</html>"), Failed, "cannot be read"),
        (Reply(200, {"choices": []}), Failed, "cannot be read"),
        (Reply(200, b"{", {"Content-Length": 99}), Lost, "dropped the connection"),
    ],
)
def test_whose_fault_a_reply_is(chat, reply, fault, cause):
    chat.server.faults.append(reply)
    with pytest.raises(fault, match=cause):
        chat.render()
    assert len(chat.server.sent("/completions")) == 1


@pytest.mark.parametrize("form", [str, lambda wait: formatdate(time.time() + wait, usegmt=True)])
def test_retry_after_is_seconds_or_a_date(chat, form):
    chat.server.faults.append(error(429, "Slow down", **{"Retry-After": form(3000)}))
    with pytest.raises(Unavailable) as raised:
        chat.render()
    assert 2000 < raised.value.retry_after <= 3000


def test_a_key_is_hidden_before_a_long_message_is_cut(chat, monkeypatch):
    monkeypatch.setenv("KEY", "sk-0123456789")
    chat.server.faults.append(error(500, "x" * 290 + "sk-0123456789"))
    with pytest.raises(Failed, match=r"x\*\*\*$"):
        chat.render(engine=chat.engine(api_key_env="KEY"))


def test_a_key_that_cannot_be_a_header_is_not_quoted(chat, monkeypatch):
    monkeypatch.setenv("KEY", "sk-first\nsecond")
    with pytest.raises(NeedsOperator, match=r"^its key has a character"):
        chat.engine(api_key_env="KEY").probe()


def test_a_user_and_password_go_as_basic_authentication(serve, monkeypatch):
    monkeypatch.setenv("KEY", "ada:secret")
    forge = serve("forge")
    forge.server.key = "Basic YWRhOnNlY3JldA=="
    assert forge.engine(api_key_env="KEY").probe().models


@pytest.mark.parametrize(
    "url", ["", "localhost:8188", "ftp://h", "http://", "http://h:port", "http://a:secret@h/"]
)
def test_a_bad_url_is_refused_and_not_quoted(chat, url):
    with pytest.raises(ConfigError, match="url") as raised:
        chat.engine(url=url)
    assert "secret" not in str(raised.value)


def test_a_server_nearby_is_not_sought_through_a_proxy(serve, monkeypatch):
    comfy, proxy = serve("comfyui"), serve("openai-chat").server
    for name in ("http_proxy", "ws_proxy", "all_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.port}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert comfy.render()
    assert not proxy.requests


def test_another_program_at_the_url_needs_an_operator(serve):
    forge = serve("forge")
    forge.server.answer = lambda _request: b"<html>A router's page</html>"
    with pytest.raises(NeedsOperator, match="something else answers"):
        forge.engine().probe()


def test_a_compressed_reply_is_read_and_bounded(chat, monkeypatch):
    body = gzip.compress(json.dumps(completion("a" * 5000).body).encode())
    chat.server.faults.extend([Reply(200, body, {"Content-Encoding": "gzip"})] * 2)
    assert chat.render() == "a" * 5000
    monkeypatch.setattr(remote, "MAX_MEDIA_BYTES", 1000)
    with pytest.raises(Failed, match="its reply is over"):
        chat.render()
