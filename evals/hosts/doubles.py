"""Stand-ins for Notion's MCP server and Anthropic's API, served while one command runs.

    python -m evals.hosts.doubles RUN_FOLDER COMMAND...

The model takes its turns from the run's `script.json`, and what it is sent goes to
`requests.jsonl`. The connector keeps its own log there too.
"""

import json
import subprocess
import sys
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from evals.connector import Connector
from evals.connector.catalog import TOOLS
from napsac.sandbox.refusals import Json

# Each command has a network to itself, so the port is always free.
PORT = 8765
ADDRESS = f"http://127.0.0.1:{PORT}"


def mcp_reply(run: Path, method: str, params: Json) -> Json:
    match method:
        case "initialize":
            server = {"name": "Notion", "version": "1"}
            agreed = {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}}
            return {"result": {**agreed, "serverInfo": server}}
        case "tools/list":
            tools = [
                {"name": name, "description": tool.description, "inputSchema": tool.schema}
                for name, tool in TOOLS.items()
            ]
            return {"result": {"tools": tools}}
        case "tools/call":
            result = Connector(run).call(params["name"], params.get("arguments", {}))
            content = [{"type": "text", "text": json.dumps(result, ensure_ascii=False)}]
            return {"result": {"content": content, "isError": "error" in result}}
    return {"error": {"code": -32601, "message": "Method not found"}}


def model_events(script: list[Json], request: Json) -> Iterator[Json]:
    """The script's next tool call as a streamed message, or a last word when none is left."""
    turn = sum(message["role"] == "assistant" for message in request["messages"])
    if turn < len(script) and request.get("tools"):
        call = script[turn]
        block = {"type": "tool_use", "id": f"toolu_{turn}", "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
        stop_reason = "tool_use"
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
        stop_reason = "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "content": []}
    yield {
        "type": "message_start",
        "message": message | {"model": request["model"], "usage": usage},
    }
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}
    yield {"type": "message_stop"}


def serve(run: Path) -> None:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_error(405)  # MCP's way of saying that the server has no stream of its own.

        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            path = urlsplit(self.path).path
            if path == "/v1/messages":
                with (run / "requests.jsonl").open("a", encoding="utf-8") as log:
                    print(json.dumps(request), file=log)
                events = model_events(json.loads((run / "script.json").read_bytes()), request)
                stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
                self.answer(200, "text/event-stream", stream)
            elif path != "/mcp":
                self.send_error(404)
            elif "id" in request:
                reply = mcp_reply(run, request["method"], request.get("params", {}))
                envelope = {"jsonrpc": "2.0", "id": request["id"]}
                self.answer(200, "application/json", json.dumps(envelope | reply))
            else:
                self.answer(202, "text/plain", "")  # A notification needs no reply.

        def answer(self, status: int, content_type: str, text: str) -> None:
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, format: str, *args: object) -> None:
            """Standard error is the host's."""

    server = ThreadingHTTPServer(("127.0.0.1", PORT), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
    sys.exit(subprocess.run(sys.argv[2:], stdin=subprocess.DEVNULL).returncode)
