"""Networks drawn at random, for timing shapes that nothing was tuned to."""

import math
import random
from typing import Any


def log_uniform(draw: random.Random, least: int, most: int) -> int:
    return round(math.exp(draw.uniform(math.log(least), math.log(most))))


def random_workload(draw: random.Random) -> dict[str, Any]:
    """One to eight hidden layers of any width, and a batch of 1 to 1,024. One in three has convolutions."""
    depth = draw.randint(1, 8)
    layers: list[int | str] = []
    shape = [log_uniform(draw, 2, 1500)]
    if draw.random() < 1 / 3:
        side = draw.choice([12, 16, 20, 24, 28, 32])
        shape = [draw.choice([1, 3]), side, side]
        for _ in range(draw.randint(1, min(depth, 3))):
            depth -= 1
            layers.append(f"conv{log_uniform(draw, 3, 70)}x{draw.choice([3, 3, 5])}")
            if side % 2 == 0 and draw.random() < 0.75:
                layers.append("pool")
                side //= 2
    layers += [log_uniform(draw, 5, 700) for _ in range(depth)]
    batch = log_uniform(draw, 1, 1024)
    return {
        "input": shape,
        "layers": layers,
        "outputs": log_uniform(draw, 2, 100),
        "activation": draw.choice(["relu", "relu", "tanh"]),
        "loss": draw.choice(["cross-entropy", "cross-entropy", "mse"]),
        "optimizer": draw.choice(["adam", "adam", "sgd"]),
        "batch": batch,
        "rows": max(20 * batch, 4000),
    }


def random_workloads(count: int, seed: int) -> dict[str, dict[str, Any]]:
    """Each is named by its input, layers, outputs and batch."""
    draw = random.Random(seed)
    workloads = [random_workload(draw) for _ in range(count)]
    return {
        f"{'×'.join(map(str, work['input']))} → {','.join(map(str, work['layers']))} → {work['outputs']}, "
        f"batch {work['batch']}": work
        for work in workloads
    }
