"""The address at which the checks open a folder of pages."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *_: object) -> None:
        pass


@contextmanager
def served(folder: Path, handler: type[QuietHandler] = QuietHandler) -> Iterator[str]:
    """From a server that only this machine can reach."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def address_of(site: Path) -> Iterator[str]:
    """The folder itself, unless $CLEARHEAD_SERVED is set."""
    if os.environ.get("CLEARHEAD_SERVED"):
        with served(site.parent) as address:
            yield f"{address}/{site.name}"
    else:
        yield site.as_uri()
