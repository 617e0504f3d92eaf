"""How long `napsac --help` takes, beside the help of a bare typer program.

python -m benchmarks.startup
"""

import subprocess
import sys
import time

RUNS = 15
TARGET_RATIO = 2.0
_BARE = "import typer; app = typer.Typer({}); app.command('hello')(lambda: None); app()"
NAPSAC = "napsac --help"
PROGRAMS = {
    NAPSAC: "from napsac.cli import main; main()",
    "bare typer": _BARE.format(""),
    # NAPSAC's help is plain too, so this is the harder comparison.
    "bare typer, plain help": _BARE.format("rich_markup_mode=None"),
}


def seconds_for(code: str) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", code, "--help"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main() -> None:
    # Taking turns, and the best of each, keeps other load on the machine out of the ratio.
    rounds = [{name: seconds_for(code) for name, code in PROGRAMS.items()} for _ in range(RUNS)]
    best = {name: min(times[name] for times in rounds) for name in PROGRAMS}
    print(f"| Program | Best of {RUNS} | NAPSAC's ratio (target {TARGET_RATIO:g}) |\n|---|---|---|")
    for name, seconds in best.items():
        print(f"| {name} | {seconds * 1000:.0f} ms | {best[NAPSAC] / seconds:.2f} |")


if __name__ == "__main__":
    main()
