"""Who may talk to the server: checks of Host, Origin and token, and the headers of every reply."""

import hashlib
import hmac
import ipaddress
import re
import secrets
import socket
import sys
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from boun_ti.errors import InputError, needs_extra
from boun_ti.views.server.owners import has_another_owner

with needs_extra("views", "The server"):
    from flask import Flask, abort, redirect, request
    from werkzeug import Response

MAX_REQUEST_BYTES = 16 << 20

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the rest of a page's policy is in the page
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True, kw_only=True)
class Access:
    """Where the server listens. Off loopback, or under a further name, there is always a token: made if not given."""

    host: str = "127.0.0.1"
    port: int = 8000
    names: tuple[str, ...] = ()
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.token is None and (self.names or not _is_loopback(self.host)):
            object.__setattr__(self, "token", secrets.token_urlsafe(24))
        if self.token is not None and not re.fullmatch(r"[\w.~-]{16,200}", self.token, re.ASCII):
            raise InputError("BOUN_TI_TOKEN takes 16 to 200 letters, digits, dots, dashes or underscores.")

    def answers_to(self, name: str) -> bool:
        """A site can point a name of its own at this machine to read it, so only known names are answered."""
        if _is_loopback(name) or name in (known.lower() for known in self.names):
            return True
        if _is_loopback(self.host):
            return False
        return _address(name) is not None or name in (self.host.lower(), socket.gethostname().lower())

    def url(self, port: int, page: str = "") -> str:
        address = _address(self.host)
        host = socket.gethostname() if address and address.is_unspecified else self.host
        query = f"?token={self.token}" if self.token else ""
        return f"http://{f'[{host}]' if ':' in host else host}:{port}/{page}{query}"


def guard(app: Flask, access: Access) -> None:
    """Put every route of `app` behind the checks."""
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES

    @app.before_request
    def check() -> Response | None:
        if not access.answers_to(_host_name(request.headers.get("Host", ""))):
            abort(403, "This server does not answer to that host name. Add it with --allow-host.")
        if _is_from_another_site():
            abort(403, "Requests from other sites are refused.")
        if not access.token and _is_from_another_account(access.host):
            abort(403, "This server answers only the account that runs it. To share it, set BOUN_TI_TOKEN.")
        return _check_token(access.token) if access.token else None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response


def _is_from_another_site() -> bool:
    headers = request.headers
    if "Origin" in headers:
        return headers["Origin"].lower() not in (
            f"{scheme}://{headers['Host'].lower()}" for scheme in ("http", "https")
        )
    # A browser sends no Origin for an image or script. Following a link to the page is harmless.
    is_link = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    return headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_link


def _is_from_another_account(host: str) -> bool:
    """Every account of a shared machine can reach loopback. Linux tells whose each connection is."""
    if sys.platform != "linux" or "REMOTE_PORT" not in request.environ:
        return False
    client = ipaddress.ip_address(request.environ["REMOTE_ADDR"]), int(request.environ["REMOTE_PORT"])
    server = _address(host) or ipaddress.IPv4Address("127.0.0.1"), int(request.environ["SERVER_PORT"])
    return has_another_owner(client, server)


def _check_token(token: str) -> Response | None:
    def is_right(given: str | None) -> bool:
        return given is not None and hmac.compare_digest(given.encode("utf-8", "replace"), token.encode())

    # Cookies ignore the port, so two servers on one machine need two names.
    cookie = "boun-ti-" + hashlib.sha256(request.headers["Host"].encode("utf-8", "replace")).hexdigest()[:8]
    if request.method == "GET" and request.url_rule and is_right(request.args.get("token")):
        # The token leaves the address bar, where it would be bookmarked or shown on a shared screen.
        response = redirect(request.path, 303)
        response.set_cookie(cookie, token, httponly=True, samesite="Lax")
        return response
    bearer = request.authorization.token if request.authorization else None
    if not is_right(bearer) and not is_right(request.cookies.get(cookie)):
        abort(401, "A token is needed. Open the address that the server printed, or send Authorization: Bearer TOKEN.")
    return None


def _host_name(header: str) -> str:
    try:
        parts = urlsplit(f"//{header}")
    except ValueError:
        return ""
    return (parts.hostname or "") if parts.netloc == header and "@" not in header else ""


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"
