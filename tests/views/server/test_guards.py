"""These call the application directly: no socket is opened."""

import pytest
from flask import Flask, request

from boun_ti.errors import InputError
from boun_ti.views.server.guards import MAX_REQUEST_BYTES, Access, guard

TOKEN = "a-token-for-the-tests"


def client_of(access):
    app = Flask(__name__)
    guard(app, access)
    app.add_url_rule("/", "size", lambda: str(len(request.get_data())), methods=["GET", "POST"])
    return app.test_client()


def test_the_default_is_loopback_with_no_token():
    assert Access().url(8000) == "http://127.0.0.1:8000/"
    assert Access(token="t" * 16).url(8000, "judge") == f"http://127.0.0.1:8000/judge?token={'t' * 16}"


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "127.0.0.1:9000", "[::1]:8000"])
def test_loopback_answers_to_its_own_names(host):
    assert client_of(Access()).get("/", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "host", ["other.example", "localhost.other.example", "other.example@localhost", "192.0.2.1", "["]
)
def test_loopback_refuses_other_names(host):
    assert client_of(Access()).get("/", environ_overrides={"HTTP_HOST": host}).status_code == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ],
)
def test_other_sites_can_only_link_to_the_page(headers, status):
    assert client_of(Access()).get("/", headers=headers).status_code == status


@pytest.mark.parametrize(
    "given", [{"host": "0.0.0.0"}, {"host": "::"}, {"host": "lab.example"}, {"names": ("a.example",)}]
)
def test_any_other_address_or_name_gets_a_token_of_its_own(given):
    access = Access(**given)
    client = client_of(access)
    assert access.token != Access(**given).token
    assert client.get("/").status_code == 401
    assert client.get("/", headers={"Authorization": "Bearer wrong-é"}).status_code == 401
    assert client.get("/", headers={"Authorization": f"Bearer {access.token}"}).status_code == 200


def test_a_token_does_not_excuse_an_unknown_name():
    client = client_of(Access(host="192.0.2.1", names=("Lab.example",), token=TOKEN))
    statuses = [
        client.get("/", headers={"Host": host, "Authorization": f"Bearer {TOKEN}"}).status_code
        for host in ("192.0.2.1:8000", "lab.example", "other.example")
    ]
    assert statuses == [200, 200, 403]


def test_the_printed_address_trades_its_token_for_a_cookie():
    client = client_of(Access(token=TOKEN))
    reply = client.get(f"/?token={TOKEN}")
    assert reply.location == "/"
    assert "HttpOnly" in reply.headers["Set-Cookie"]
    assert client.get("/").status_code == 200


def test_a_short_token_is_refused():
    with pytest.raises(InputError, match="16 to 200"):
        Access(token="secret")


def test_a_request_over_the_limit_is_refused():
    client = client_of(Access())
    assert client.post("/", data=b"x" * 1000).text == "1000"
    assert (
        client.post("/", data=b"x", environ_overrides={"CONTENT_LENGTH": str(MAX_REQUEST_BYTES + 1)}).status_code == 413
    )
