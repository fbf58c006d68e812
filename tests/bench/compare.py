#!/usr/bin/env python3
"""Print a Markdown table of EpochScope's step times beside PyTorch's and JAX's on this machine."""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent


def json_lines(command: list[str]) -> list[dict[str, Any]]:
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=str(HERE.parents[1] / "build/bin/epochscope-cli"))
    parser.add_argument("--precision", default="tf32", choices=["tf32", "fp32"])
    parser.add_argument("--peers", nargs="+", help="default: all in peers.py")
    args = parser.parse_args()

    ours = json_lines([args.cli, "bench", "--json", "--precision", args.precision])
    # The peers get the precision that our device really used.
    precision = ours[0]["precision"]
    chosen = ["--peers", *args.peers] if args.peers else []
    theirs = json_lines([sys.executable, str(HERE / "peers.py"), "--precisions", precision, *chosen])
    peers = list(dict.fromkeys(result["peer"] for result in theirs))

    print(f"{ours[0]['device']}, {precision}, microseconds a step\n")
    print(f"| Workload | EpochScope | {' | '.join(peers)} | Best peer ÷ ours |")
    print("| --- " * (len(peers) + 3) + "|")
    ratios = []
    for result in ours:
        times = [peer["step_us"] for peer in theirs if peer["workload"] == result["workload"]]
        ratios.append(min(times) / result["step_us"])
        cells = [f"{time:,.{1 if time < 100 else 0}f}" for time in [result["step_us"], *times]]
        print(f"| {result['workload']} | {' | '.join(cells)} | {ratios[-1]:.2f} |")
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
