import signal
import socket
import stat
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from support.pilot import DOOR

from cueline.errors import ConfigError
from cueline.services.tokens import server_token
from cueline.web.guard import MAX_BODY_BYTES
from cueline.web.server import serving

SHOT = f"/documents/pilot/items/{DOOR}"
JSON = {"Content-Type": "application/json"}
CUELINE = Path(sys.executable).with_name("cueline")


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "site.example"},
        {"Host": "localhost.site.example"},
        {"Host": "127.0.0.1.site.example:80"},
        {"Origin": "https://site.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
        {"X-Forwarded-For": "192.0.2.1"},
    ],
    ids=str,
)
def test_another_site_can_neither_read_nor_write(api, workspace, headers):
    assert api.get(SHOT, headers=headers).status_code == 403
    assert api.post("/documents/pilot/render", headers=headers).json()["code"] == "forbidden"
    assert workspace.renders() == []


def test_a_link_from_another_site_opens_a_page_but_a_form_posts_nothing(api, url):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert (
        "frame-ancestors 'none'" in api.get(url, headers=headers).headers["content-security-policy"]
    )
    assert api.post("/documents/pilot/render", headers=headers).status_code == 403


def test_off_loopback_every_route_but_health_needs_the_token(workspace):
    with serving(workspace, host="0.0.0.0") as at:
        local = f"http://127.0.0.1:{at.url.rpartition(':')[2]}"
        client = httpx.Client(base_url=local, trust_env=False, timeout=60)
        owner = {"Authorization": f"Bearer {at.token}", "Host": "studio.example"}
        paths = client.get("/api/openapi.json", headers=owner).json()["paths"]
        asked = [(method, path) for path in paths for method in paths[path]]
        asked += [("get", page) for page in ("/", "/documents/pilot", "/api/openapi.json")]
        wrong = {"Authorization": "Bearer wrong"}
        opened = {each for each in asked if client.request(*each, headers=wrong).status_code != 401}
        assert opened == {
            ("get", "/api/health"),
            ("post", "/api/session"),
            ("delete", "/api/session"),
        }

        assert client.post("/api/session", json={"token": "wrong"}).status_code == 401
        cookie = client.post("/api/session", json={"token": at.token}).headers["set-cookie"]
        assert "HttpOnly" in cookie
        assert client.get(f"/api{SHOT}").is_success
        assert (
            client.delete(f"/api{SHOT}", headers={"Origin": "http://a.example"}).status_code == 403
        )


def test_the_token_is_made_once_for_its_owner_alone_and_is_never_short(tmp_path):
    assert server_token(tmp_path) == server_token(tmp_path)
    assert stat.S_IMODE((tmp_path / "token").stat().st_mode) == 0o600
    (tmp_path / "token").write_text("\n")
    with pytest.raises(ConfigError, match="at least 16"):
        server_token(tmp_path)


def test_an_oversized_body_is_refused_before_it_is_sent(url):
    request = f"PATCH /api{SHOT} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {10**12}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", httpx.URL(url).port), timeout=60) as connection:
        connection.sendall(request.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_json_that_is_sent_as_a_form_is_told_its_type(api):
    as_curl_does = {"Content-Type": "application/x-www-form-urlencoded"}
    answer = api.patch(SHOT, content=b'{"fields": {}}', headers=as_curl_does)
    assert answer.status_code == 400 and "application/json" in answer.json()["detail"]


def test_an_oversized_body_of_unstated_length_is_refused(api):
    answer = api.patch(SHOT, content=iter([b" " * MAX_BODY_BYTES, b"{}"]), headers=JSON)
    assert (answer.status_code, answer.json()["code"]) == (413, "too_large")


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"fields": ', 400, "not JSON"),
        (b"\xff\xfe\xfd", 400, "body"),
        (b"[" * 100_000, 400, "body"),
        (b'{"fields": []}', 422, "fields"),
        (b'{"fields": {"descripton": ""}}', 422, "Did you mean 'description'"),
        (b'{"fields": {"notes": "\\ud800"}}', 422, "notes"),
        (b'{"fields": {"\\ud800": ""}}', 422, "field"),
        (b'{"fields": {"seconds": NaN}}', 422, "seconds"),
        (b'{"fields": {"extra": {"a": 1%s}}}' % (b"0" * 30), 422, "extra"),
        (b'{"fields": {"extra": %s}}' % (b'{"a":' * 250 + b"1" + b"}" * 250), 413, "extra"),
    ],
    ids=range(10),
)
def test_a_malformed_body_is_refused_with_its_cause(api, body, status, cause):
    answer = api.patch(SHOT, content=body, headers=JSON)
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)


def test_serve_stops_cleanly_with_a_stream_open_and_names_a_port_in_use(tmp_path):
    command = [CUELINE, "-C", tmp_path, "serve", "--no-worker", "--port"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "0"], **pipes) as server:
        try:
            url = httpx.URL(server.stdout.readline().split()[-1])
            second = subprocess.run([*command, str(url.port)], **pipes)
            with httpx.stream(
                "GET", url.join("/api/events"), trust_env=False, timeout=60
            ) as stream:
                server.send_signal(signal.SIGTERM)
                stream.read()
            assert (server.communicate()[1], server.returncode) == ("", 0)
        finally:
            server.kill()
    assert url.host == "127.0.0.1"
    assert second.returncode == 1
    assert "Address already in use. Choose another --port" in second.stderr
