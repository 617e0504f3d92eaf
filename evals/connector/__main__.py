"""The connector from a shell. Exits with 1 when the result is an error."""

import argparse
import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from evals.connector import Connector
from evals.connector.run import logged_calls
from napsac.errors import SetupError

# Claude Code does the same at 50,000 characters, but the shells that play a run cut it sooner.
_LARGEST_RESULT = 28_000
_PREVIEW = 2_000


def _as_a_host_shows_it(result: str, run_dir: Path) -> str:
    if len(result) <= _LARGEST_RESULT:
        return result
    file = run_dir / f"result-{len(logged_calls(run_dir))}.json"
    file.write_text(result, encoding="utf-8")
    return f"Output too large. Full output saved to: {file}\n\nPreview:\n{result[:_PREVIEW]}"


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m evals.connector", description="Call a Notion tool."
    )
    parser.add_argument("run_dir", type=Path)
    parser.add_argument("tool", help="a tool's name, or `tools` to list them")
    parser.add_argument("arguments", nargs="?", default="{}", help="JSON, or - to read stdin")
    options = parser.parse_args()
    try:
        connector = Connector(options.run_dir)
        if options.tool == "tools":
            print(connector.describe_tools())
            return 0
        arguments: Any = sys.stdin.read() if options.arguments == "-" else options.arguments
        # Text that is not JSON is passed on as it is, so that the failed call is logged too.
        with suppress(ValueError):
            arguments = json.loads(arguments)
        result = connector.call(options.tool, arguments)
    except SetupError as error:
        print(error, file=sys.stderr)
        return 1
    print(_as_a_host_shows_it(json.dumps(result, ensure_ascii=False), options.run_dir))
    return 1 if "error" in result else 0


if __name__ == "__main__":
    sys.exit(main())
