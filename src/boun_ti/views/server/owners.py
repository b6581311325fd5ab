"""Which account made a connection over loopback, as Linux tells it."""

import os
import socket
import struct
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address
from pathlib import Path
from typing import NamedTuple

End = tuple[IPv4Address | IPv6Address, int]

# From sock_diag(7): a netlink header and inet_diag_req_v2, and the type, state and uid of the reply.
_REQUEST, _ENDS, _REPLY = struct.Struct("=IHH8xBB2xi36sIq"), struct.Struct("!HH16s16s"), struct.Struct("=4xH11xB62xI")
_SOCK_DIAG, _BY_FAMILY, _IS_REQUEST, _ESTABLISHED, _ANY = 4, 20, 1, 1, -1


class _Socket(NamedTuple):
    ports: tuple[int, int]
    owner: int
    is_open: bool


def has_another_owner(client: End, server: End) -> bool:
    """Root may connect. A socket that is already closed shows no owner, and so counts as another's."""
    allowed = 0, os.geteuid()
    if _owner_of(client, server) in allowed:
        return False
    # The table also lists what that question misses, but takes milliseconds to write.
    sockets = _listed_sockets()
    if clients := [row for row in sockets if row.ports == (client[1], server[1])]:
        return any(row.owner not in allowed or not row.is_open for row in clients)
    # A reset leaves neither end beside the listener. A client outside this kernel, as under WSL, leaves ours.
    listed = {row.ports for row in sockets}
    return (server[1], 0) in listed and (server[1], client[1]) not in listed


def _listed_sockets() -> list[_Socket]:
    rows: list[list[str]] = []
    for table in ("tcp", "tcp6"):
        with suppress(FileNotFoundError):
            rows += map(str.split, Path("/proc/net", table).read_text().splitlines()[1:])
    return [_Socket((int(row[1][-4:], 16), int(row[2][-4:], 16)), int(row[7]), row[9] != "0") for row in rows]


def _owner_of(client: End, server: End) -> int | None:
    family = socket.AF_INET if client[0].version == 4 else socket.AF_INET6
    ends = _ENDS.pack(client[1], server[1], client[0].packed, server[0].packed)
    question = _REQUEST.pack(_REQUEST.size, _BY_FAMILY, _IS_REQUEST, family, socket.IPPROTO_TCP, _ANY, ends, 0, _ANY)
    with (
        suppress(OSError, struct.error),
        socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _SOCK_DIAG) as link,
    ):
        link.send(question)
        kind, state, owner = _REPLY.unpack_from(link.recv(4096, socket.MSG_DONTWAIT))
        if (kind, state) == (_BY_FAMILY, _ESTABLISHED):
            return owner
    return None
