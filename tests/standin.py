"""A loopback server that stands in for the sources and for X."""

import hashlib
import html
import json
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class StandIn:
    """`pages` maps an address without its scheme to bytes, or to (status, headers, bytes); `world` is asked next.

    `faults[host]` holds what to do to that host's next answers: a status, or hang, cut, block or lost.
    """

    def __init__(self):
        self.pages, self.world, self.now = {}, lambda url, now: None, None
        self.faults, self.requests, self.tweets = defaultdict(list), [], []
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"site": self}))
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def set_clock(self, now):
        self.now = now

    def asked(self, part=""):
        return [address for address, _ in self.requests if part in address]

    def answer(self, address, body):
        if address in self.pages:
            page = self.pages[address]
        elif address.startswith("api.x.com"):
            page = self.x(address, body)
        else:
            page = self.world(f"https://{address}", self.now)
        return (404, {}, b"") if page is None else (200, {}, page) if isinstance(page, bytes) else page

    def x(self, address, body):
        if "/users/me" in address:
            return b'{"data": {"id": "7"}}'
        if "/users/7/tweets" in address:
            found = [{"id": tweet["id"], "text": html.escape(tweet["text"], False)} for tweet in self.tweets]
            return json.dumps({"data": found[::-1]} if found else {}).encode()
        tweet = json.loads(body) | {"id": str(100 + len(self.tweets))}
        self.tweets.append(tweet)  # duplicates too, so that a test would see them
        return 201, {}, json.dumps({"data": tweet}).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, address = self.site, self.path[1:]
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        site.requests.append((address, self.headers))
        waiting = site.faults[address.split("/")[0]]
        fault = waiting.pop(0) if waiting else None
        if fault == "hang":
            return time.sleep(30)
        if isinstance(fault, int):
            status, headers, content = fault, {}, b"{}"
        elif fault == "block":
            status, headers, content = 200, {}, b"<html><body>Checking your browser</body></html>"
        else:
            status, headers, content = site.answer(address, body)
        if fault == "lost":
            return None
        tag = hashlib.md5(content).hexdigest()
        if status == 200 and self.headers.get("If-None-Match") == tag:
            status, content = 304, b""
        self.send_response(status)
        for name, value in {"Content-Length": len(content), "ETag": tag, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if fault == "cut" else content)
        return None

    do_POST = do_GET

    def log_message(self, *_):
        pass
