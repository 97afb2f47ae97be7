"""A page as an HTTP response: compressed, cached, and with the headers that confine it."""

import re
from collections.abc import Iterable
from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from warlog.protocol.site import Page

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; manifest-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; connect-src 'self'"
)
_ALWAYS = {
    "Connection": "close",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "Vary": "Accept-Encoding",
    "X-Content-Type-Options": "nosniff",
}


def respond(request: Request, page: Page, hosts: Iterable[str] = ()) -> Response:
    """`hosts` are where its scripts may open a WebSocket, which Safari before 15.4 leaves out of 'self'."""
    named = [host for host in dict.fromkeys(hosts) if "[" not in host]  # a policy cannot hold IPv6
    headers = Headers(_ALWAYS)
    # Other files are kept too, but checked, so that an upgrade never mixes old and new scripts.
    headers["Cache-Control"] = "max-age=31536000, immutable" if page.is_immutable else "no-cache"
    headers["Content-Security-Policy"] = _POLICY + "".join(f" ws://{host} wss://{host}" for host in named)
    if page.status is HTTPStatus.OK:
        headers["ETag"] = page.etag
        if page.etag.removeprefix("W/") in _header(request, "If-None-Match"):
            return Response(HTTPStatus.NOT_MODIFIED.value, HTTPStatus.NOT_MODIFIED.phrase, headers)
    body = page.body
    if _takes_gzip(request) and len(page.gzipped) < len(body):
        body, headers["Content-Encoding"] = page.gzipped, "gzip"
    if page.status is HTTPStatus.METHOD_NOT_ALLOWED:
        headers["Allow"] = "GET, HEAD"
    if page.location:
        headers["Location"] = page.location
    headers["Content-Type"], headers["Content-Length"] = page.content_type, str(len(body))
    return Response(page.status.value, page.status.phrase, headers, b"" if request.method == "HEAD" else body)


def _takes_gzip(request: Request) -> bool:
    offers = _header(request, "Accept-Encoding").lower().replace(" ", "").split(",")
    return any(re.fullmatch(r"gzip(;q=(1|0\.0*[1-9]).*)?", offer) for offer in offers)


def _header(request: Request, name: str) -> str:
    return ",".join(request.headers.get_all(name))
