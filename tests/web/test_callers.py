"""Who may use a server on loopback."""

import os
import socket
import subprocess

import httpx
import pytest

from cueline.web import callers
from cueline.web.server import serving

NOBODY = 65534
ROW = "  1: A:1 B:2 01 0:0 00:0 0 {user} 0 {inode} 1 0 100"


def status_for(user, url, *headers):
    command = ["curl", "-q", "-s", "--noproxy", "*", "-w", "\n%{http_code}", *headers, url]
    done = subprocess.run(command, user=user, cwd="/", capture_output=True, text=True, check=True)
    return int(done.stdout.split()[-1])


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can be another user")
def test_another_user_needs_the_token_and_the_link_has_it(workspace):
    with serving(workspace) as at:
        url, token = f"{at.url}/api/documents", at.link.partition("#token=")[2]
        assert status_for(0, url) == 200
        assert status_for(NOBODY, url) == 401
        assert status_for(NOBODY, f"{at.url}/api/sync/hello", "-d", "") == 401
        assert status_for(NOBODY, url, "-H", f"Authorization: Bearer {token}") == 200


@pytest.mark.parametrize(
    ("user", "status"), [(1000, 200), (0, 200), (1001, 401), (None, 401)], ids=str
)
def test_only_its_own_user_and_root_are_trusted(api, monkeypatch, user, status):
    monkeypatch.setattr(callers.os, "geteuid", lambda: 1000)
    monkeypatch.setattr(callers, "_user_of", lambda *_: user)
    assert api.get("/documents").status_code == status


def test_its_own_user_gets_no_cookie_for_other_ports_to_see(workspace):
    with serving(workspace) as at:
        answer = httpx.post(f"{at.url}/api/session", json={"token": at.token}, trust_env=False)
    assert answer.status_code == 204 and not answer.cookies


def test_the_token_option_trusts_nobody(workspace):
    with serving(workspace, demand_token=True) as at:
        assert httpx.get(f"{at.url}/api/documents", trust_env=False).status_code == 401


@pytest.mark.parametrize(("user", "inode", "found"), [(1000, 7, 1000), (0, 7, 0), (0, 0, None)])
def test_a_closed_socket_is_not_taken_for_roots(user, inode, found):
    rows = [ROW.format(user=user, inode=inode)]
    assert callers.user_in(rows, "A:1", "B:2") == found
    assert callers.user_in(rows, "B:2", "A:1") is None


def test_both_ways_find_this_users_connection_and_no_other():
    with socket.create_server(("127.0.0.1", 0)) as server:
        with socket.create_connection(server.getsockname()) as client:
            ends = client.getsockname(), server.getsockname()
            assert callers.Caller(*ends).is_trusted
            assert callers.is_among_own_processes(*ends)
        assert not callers.Caller(*ends).is_trusted
        assert not callers.is_among_own_processes(*ends)


def test_its_own_user_follows_the_link_and_is_left_with_no_token_on_show(workspace, open_page):
    with serving(workspace) as at:
        page = open_page(at.link)
        page.wait_for_url(f"{at.url}/")
        assert page.get_by_role("link", name="Queue").is_visible()
        assert not page.get_by_role("button", name="Sign out").is_visible()
        page.close()
