"""Print Claude Code's first request to the model, with the plugin installed, as JSON."""

import argparse
import json
import shlex
import tempfile
from pathlib import Path

from evals.hosts.machine import Machine


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m evals.hosts", description=__doc__)
    parser.add_argument("message", help="what the user says")
    message = parser.parse_args().message
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(Path(folder))
        machine.install("claude")
        outcome = machine.run(f"claude --permission-mode default -p {shlex.quote(message)}")
    # A request without tools is the host's own, such as one for the conversation's title.
    first = next(request for request in outcome.requests if request.get("tools"))
    parts = {key: first[key] for key in ("system", "tools", "messages")}
    print(json.dumps(parts, indent=2, ensure_ascii=False))


if __name__ == "__main__":
    main()
