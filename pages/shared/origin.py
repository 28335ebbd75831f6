"""Keeping other sites' pages away from the server."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


class SameOrigin:
    """Streamlit refuses a foreign origin too, but first asks an outside service for its address."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
                app = (
                    WebSocketClose()
                    if scope["type"] == "websocket"
                    else PlainTextResponse("Forbidden", 403)
                )
        await app(scope, receive, send)
