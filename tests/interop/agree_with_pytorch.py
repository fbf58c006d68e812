#!/usr/bin/env python3
"""Check that twenty steps of each workload agree with PyTorch from the same weights and batches."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from torch import nn

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "tests/bench"))
from peers import torch_model, torch_training  # noqa: E402

# Adam turns the rounding of a near-zero gradient into a whole step, and near ties tip a maximum or a
# ReLU either way, so a few weights always differ.
MOST_LOSS_ERROR = 3e-3
MOST_WEIGHT_ERROR = 0.1


def as_ours(model):
    """Yield views of the parameters whose elements are in EpochScope's order."""
    channels = 1
    for layer in model:
        if isinstance(layer, nn.Conv2d):
            yield layer.weight.permute(2, 3, 1, 0)
            channels = layer.out_channels
        elif isinstance(layer, nn.Linear):
            yield layer.weight.view(layer.out_features, channels, -1).permute(2, 1, 0)
            channels = 1
        else:
            continue
        yield layer.bias


def errors(work, program, folder):
    """The largest relative error of a step's loss, and the weights' error as a share of their change."""
    ours = json.loads(
        subprocess.run([program, json.dumps(work), folder], check=True, stdout=subprocess.PIPE).stdout
    )
    before, after, x, y = (
        torch.from_numpy(np.fromfile(Path(folder, name), np.float32))
        for name in ("before", "after", "inputs", "targets")
    )
    model = torch_model(work)
    with torch.no_grad():
        views = list(as_ours(model))
        for view, values in zip(views, before.split([view.numel() for view in views]), strict=True):
            view.copy_(values.view(view.shape))
    x = x.view(-1, *work["input"][1:], work["input"][0]).movedim(-1, 1)
    y = y.long() if work["loss"] == "cross-entropy" else y.view(len(x), -1)
    criterion, optimizer = torch_training(work, model, capturable=False)
    loss_errors = []
    for picked, our_loss in zip(
        torch.tensor(ours["order"]).view(-1, work["batch"]), ours["losses"], strict=True
    ):
        optimizer.zero_grad()
        loss = criterion(model(x[picked]), y[picked])
        loss.backward()
        optimizer.step()
        loss_errors.append(abs(our_loss / loss.item() - 1))
    theirs = torch.cat([view.detach().flatten() for view in as_ours(model)])
    return np.max(loss_errors), ((after - theirs).norm() / (theirs - before).norm()).item()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(ROOT / "build/bin/trajectory"))
    args = parser.parse_args()
    failures = 0
    for name, work in json.loads((ROOT / "resources/workloads.json").read_text()).items():
        with tempfile.TemporaryDirectory() as folder:
            loss_error, weight_error = errors(work, args.program, folder)
        agrees = loss_error <= MOST_LOSS_ERROR and weight_error <= MOST_WEIGHT_ERROR
        failures += not agrees
        print(
            f"{name:<12} loss {loss_error:.1e}  weights {weight_error:.1e}  {'agree' if agrees else 'DIFFER'}"
        )
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
