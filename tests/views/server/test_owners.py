"""Connections to a listener of the test's own, on loopback."""

import os
import socket
import struct
import sys
from ipaddress import ip_address

import pytest

from boun_ti.views.server import owners

pytestmark = pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="needs root, to act as another account")
NOBODY = 65534


@pytest.mark.parametrize("account", [0, NOBODY])
@pytest.mark.parametrize("asks_directly", [True, False])
@pytest.mark.parametrize("resets", [False, True])
def test_a_connection_is_known_by_its_account_until_it_closes(account, asks_directly, resets, monkeypatch):
    os.seteuid(account)
    try:
        client = socket.socket()
    finally:
        os.seteuid(0)
    with client, socket.create_server(("127.0.0.1", 0)) as listener:
        client.connect(listener.getsockname())
        ends = [(ip_address(host), port) for host, port in (client.getsockname(), listener.getsockname())]
        assert owners._owner_of(*ends) == account
        if not asks_directly:
            monkeypatch.setattr(owners, "_owner_of", lambda *_: None)
        assert owners.has_another_owner(*ends) == (account == NOBODY)
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", resets, 0))
        client.close()
        assert owners.has_another_owner(*ends)


@pytest.mark.parametrize("listed", [[], [(8000, 0), (8000, 50000)]], ids=["no table", "our end alone"])
def test_a_client_that_this_kernel_cannot_see_is_let_in(listed, monkeypatch):
    monkeypatch.setattr(owners, "_owner_of", lambda *_: None)
    monkeypatch.setattr(owners, "_listed_sockets", lambda: [owners._Socket(ports, 0, True) for ports in listed])
    assert not owners.has_another_owner((ip_address("127.0.0.1"), 50000), (ip_address("127.0.0.1"), 8000))
