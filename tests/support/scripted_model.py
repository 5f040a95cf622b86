"""A stand-in for the Anthropic Messages API that answers OpenCode from a script.

A turn is made by say(), call(), think() or fail(). Optional keys: "tokens" (the size of the
request), "delay" (seconds) and "lane". Each lane is its own queue: "main" (the default), "sub"
(subagents) and "summary" (requests that offer no tools). An empty queue answers with a short text.
"""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

UNSCRIPTED = {"main": "unscripted", "sub": "unscripted", "summary": "A summary."}


def say(text, **extra):
    return {"blocks": [{"type": "text", "text": text}], **extra}


def call(name, /, **arguments):
    return {"blocks": [{"type": "tool_use", "name": name, "input": arguments}]}


def think(thought, signature="signed", then=None):
    block = {"type": "thinking", "thinking": thought, "signature": signature}
    return {"blocks": [block, *(then["blocks"] if then else [])]}


def fail(status, kind, message, retry_ms=1):
    return {"status": status, "error": {"type": kind, "message": message}, "retry_ms": retry_ms}


def _block_events(block, call_id):
    if block["type"] == "text":
        return {"type": "text", "text": ""}, [{"type": "text_delta", "text": block["text"]}]
    if block["type"] == "tool_use":
        delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        return {**block, "id": call_id, "input": {}}, [delta]
    deltas = [{"type": "thinking_delta", "thinking": block["thinking"]}]
    if block["signature"]:
        deltas.append({"type": "signature_delta", "signature": block["signature"]})
    return {"type": "thinking", "thinking": ""}, deltas


def _events(turn, model, serial):
    usage = {"input_tokens": turn.get("tokens", 100), "output_tokens": 10}
    message = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "model": model}
    yield "message_start", {"message": {**message, "content": [], "usage": usage}}
    for index, block in enumerate(turn["blocks"]):
        start, deltas = _block_events(block, f"toolu_{serial}_{index}")
        yield "content_block_start", {"index": index, "content_block": start}
        for delta in deltas:
            yield "content_block_delta", {"index": index, "delta": delta}
        yield "content_block_stop", {"index": index}
    calls = any(block["type"] == "tool_use" for block in turn["blocks"])
    reason = "tool_use" if calls else "end_turn"
    yield "message_delta", {"delta": {"stop_reason": reason}, "usage": usage}
    yield "message_stop", {}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        lane = "sub" if self.headers["x-parent-session-id"] else "main"
        turn, serial = self.server.take(lane if body.get("tools") else "summary", body)
        time.sleep(turn.get("delay", 0))
        if "error" in turn:
            content = json.dumps({"type": "error", "error": turn["error"]})
            headers = {"content-type": "application/json", "retry-after-ms": turn["retry_ms"]}
        else:
            content = "".join(
                f"event: {name}\ndata: {json.dumps({'type': name, **fields})}\n\n"
                for name, fields in _events(turn, body["model"], serial)
            )
            headers = {"content-type": "text/event-stream"}
        with suppress(ConnectionError):  # The host may have aborted the turn.
            self.send_response(turn.get("status", 200))
            for name, value in {**headers, "content-length": len(content.encode())}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content.encode())

    def log_message(self, *_):
        pass


class ScriptedModel(ThreadingHTTPServer):
    """Serves on a free loopback port from the moment that it is made."""

    def __init__(self, turns):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.turns = list(turns)
        self.requests = []
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def take(self, lane, body):
        with self._lock:
            self.requests.append({"lane": lane, "time": time.time(), "body": body})
            queue = [n for n, turn in enumerate(self.turns) if turn.get("lane", "main") == lane]
            return self.turns.pop(queue[0]) if queue else say(UNSCRIPTED[lane]), len(self.requests)
