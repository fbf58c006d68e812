#!/usr/bin/env python3
"""Print a Markdown table of EpochScope's step times beside PyTorch's and JAX's on this machine."""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from random_workloads import random_workloads

HERE = Path(__file__).parent


def json_lines(command: list[str]) -> list[dict[str, Any]]:
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def compare(args: argparse.Namespace, file: str) -> None:
    portable = ["--portable"] if args.portable else []
    only = ["--workloads", *args.workloads] if args.workloads else []
    ours = json_lines([args.cli, "bench", file, "--json", "--precision", args.precision, *portable, *only])
    # The peers get the precision that our device really used.
    precision = ours[0]["precision"]
    chosen = ["--peers", *args.peers] if args.peers else []
    theirs = json_lines(
        [sys.executable, str(HERE / "peers.py"), "--file", file, "--precisions", precision, *chosen, *only]
    )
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
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.2f}; least: {min(ratios):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=str(HERE.parents[1] / "build/bin/epochscope-cli"))
    parser.add_argument("--precision", default="tf32", choices=["tf32", "fp32", "bf16"])
    parser.add_argument("--portable", action="store_true", help="only the kernels that every GPU gets")
    parser.add_argument("--peers", nargs="+", help="default: all in peers.py")
    parser.add_argument("--workloads", nargs="+", help="default: all")
    parser.add_argument("--random", type=int, metavar="N", help="time N random networks instead")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: a new one")
    args = parser.parse_args()
    if args.random is None:
        compare(args, str(HERE.parents[1] / "resources/workloads.json"))
        return
    print(f"Seed {args.seed}")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "random.json")
        file.write_text(json.dumps(random_workloads(args.random, args.seed)))
        compare(args, str(file))


if __name__ == "__main__":
    main()
