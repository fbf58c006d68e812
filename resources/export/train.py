"""Trains on with the settings in model.json, and saves trained.safetensors.

    python train.py [--epochs N]
    torchrun --nproc_per_node 2 train.py

It starts from trained.safetensors if that is there, else from weights.safetensors.
The processes share each batch. The optimiser and the schedule start afresh.
"""

import argparse
import copy
import json
import math
import os

import torch
from model import ABOUT, HERE, Model, decode, encode
from safetensors.torch import load_file, save_file
from torch import Tensor, distributed, nn
from torch.nn import functional as F

SETTINGS = ABOUT["training"]


def optimizer_for(network: nn.Module) -> torch.optim.Optimizer:
    """The first group holds the weights that L1 and L2 pull on."""
    pulled = [each.weight for each in network.modules() if isinstance(each, (nn.Linear, nn.Conv2d))]
    spared = [each for each in network.parameters() if all(each is not other for other in pulled)]
    groups = [{"params": pulled, "weight_decay": SETTINGS["l2"]}, {"params": spared, "weight_decay": 0}]
    name, rate, momentum = SETTINGS["optimizer"], SETTINGS["rate"], SETTINGS["momentum"]
    if name in ("sgd", "nesterov"):
        return torch.optim.SGD(groups, rate, momentum, nesterov=name == "nesterov" and momentum > 0)
    if name == "rmsprop":
        return torch.optim.RMSprop(groups, rate)
    return (torch.optim.AdamW if name == "adamw" else torch.optim.Adam)(groups, rate, (momentum, 0.999))


def share_of_rate(step: int, steps: int) -> float:
    if SETTINGS["schedule"] == "step":
        return 0.01 if step >= 0.75 * steps else 0.1 if step >= 0.5 * steps else 1
    warm_up = steps // 20
    if SETTINGS["schedule"] == "cosine" and step < warm_up:
        return (step + 1) / warm_up
    return (
        (1 + math.cos(math.pi * (step - warm_up) / (steps - warm_up))) / 2
        if SETTINGS["schedule"] == "cosine"
        else 1
    )


def augmented(x: Tensor) -> Tensor:
    if x.dim() != 4 or not (
        SETTINGS["shift"] or SETTINGS["rotation"] or SETTINGS["erase"] or SETTINGS["flip"] != "none"
    ):
        return x
    count, _, height, width = x.shape
    angle = (2 * torch.rand(count, 1, 1) - 1) * math.radians(SETTINGS["rotation"])
    is_erased = torch.rand(count, 1, 1) < SETTINGS["erase"]
    axes = []
    for side, flips, place in (
        (width, "horizontal", torch.arange(width)),
        (height, "vertical", torch.arange(height)[:, None]),
    ):
        sign = 1 - 2 * torch.randint(2 if SETTINGS["flip"] in (flips, "both") else 1, (count, 1, 1))
        shift = torch.randint(-SETTINGS["shift"], SETTINGS["shift"] + 1, (count, 1, 1))
        axes.append(((place + 0.5 - side / 2) * sign, shift))
        length = torch.randint((side + 5) // 6, (side + 1) // 2 + 1, (count, 1, 1))
        start = (torch.rand(count, 1, 1) * (side - length + 1)).floor()
        is_erased = is_erased & (place >= start) & (place < start + length)
    (across, right), (down, lower) = axes
    from_x = (angle.cos() * across + angle.sin() * down + right) * 2 / width
    from_y = (angle.cos() * down - angle.sin() * across + lower) * 2 / height
    moved = F.grid_sample(
        x, torch.stack([from_x, from_y], 3).to(x.device), "nearest", "border", align_corners=False
    )
    return moved * ~is_erased[:, None].to(x.device)


def losses_of(outputs: Tensor, targets: Tensor) -> Tensor:
    """One for each sample."""
    name = SETTINGS["loss"]
    if name == "cross-entropy":
        return F.cross_entropy(outputs, targets[:, 0].long(), reduction="none")
    if ABOUT["classifies"] and outputs.shape[1] > 1:
        targets = F.one_hot(targets[:, 0].long(), outputs.shape[1]).float()
    if name == "perceptron":
        return (((outputs > 0).float() - targets) * outputs).mean(1)
    loss = {"mse": F.mse_loss, "huber": F.huber_loss}.get(name, F.binary_cross_entropy_with_logits)
    return loss(outputs, targets, reduction="none").mean(1)


class Samples:
    def __init__(self, device: torch.device) -> None:
        if not (HERE / "samples.safetensors").exists():
            raise SystemExit("There are no samples. Export again while the data is where it was.")
        self.arrays, self.device = load_file(str(HERE / "samples.safetensors")), device
        self.training, self.validation = (
            (self.arrays["validates"] == part).nonzero()[:, 0] for part in (0, 1)
        )
        self.class_weights = None
        if ABOUT["classifies"] and SETTINGS["class-weights"] == "balanced":
            counts = self.arrays["targets"][self.training, 0].long().bincount(minlength=len(ABOUT["outputs"]))
            self.class_weights = (len(self.training) / len(counts) / counts.clamp(min=1)).to(device)

    def batch(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        stored = self.arrays["inputs"][rows].to(self.device)
        has_bytes = stored.dtype == torch.uint8
        inputs = encode(stored) if has_bytes else stored
        if not ABOUT["replicates"]:
            return inputs, self.arrays["targets"][rows].to(self.device)
        return inputs, (stored / 255 if has_bytes else stored).movedim(1, -1).flatten(1)


@torch.no_grad()
def error_of(network: nn.Module, samples: Samples) -> float:
    """In validation: the share of wrong classes, or the mean error of standardised targets."""
    if not len(samples.validation):
        return math.nan
    total = 0.0
    for rows in samples.validation.split(1024):
        inputs, targets = samples.batch(rows)
        outputs = network.eval()(inputs)
        errors = (
            decode(outputs).argmax(1) != targets[:, 0]
            if ABOUT["classifies"]
            else (outputs - targets).abs().mean(1)
        )
        total += errors.sum().item()
    return total / len(samples.validation)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=SETTINGS["epochs"])
    epochs = parser.parse_args().epochs
    if epochs < 1:
        parser.error("--epochs must be 1 or more")
    rank, processes = int(os.environ.get("RANK", "0")), int(os.environ.get("WORLD_SIZE", "1"))
    has_gpus = torch.cuda.device_count() >= int(os.environ.get("LOCAL_WORLD_SIZE", "1"))
    device = torch.device(f"cuda:{os.environ.get('LOCAL_RANK', '0')}" if has_gpus else "cpu")
    result = HERE / "trained.safetensors"
    network = trained = (Model(result) if result.exists() else Model()).network.to(device)
    if processes > 1:
        distributed.init_process_group("nccl" if has_gpus else "gloo")
        trained = nn.parallel.DistributedDataParallel(network)
    torch.manual_seed(SETTINGS["seed"] + rank)
    shuffler = torch.Generator().manual_seed(SETTINGS["seed"])
    samples, optimizer = Samples(device), optimizer_for(network)
    steps = epochs * math.ceil(len(samples.training) / SETTINGS["batch"])
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: share_of_rate(step, steps))
    least_error, kept = error_of(network, samples), copy.deepcopy(network.state_dict())
    if rank == 0:
        print(f"at the start: validation error {least_error:.4g}", flush=True)

    for epoch in range(1, epochs + 1):
        trained.train()
        for rows in samples.training[torch.randperm(len(samples.training), generator=shuffler)].split(
            SETTINGS["batch"]
        ):
            # Each process needs a part of every batch, and a norm two samples, so a short batch is repeated.
            inputs, targets = samples.batch(
                rows.repeat(math.ceil(2 * processes / len(rows)))[rank::processes]
            )
            losses = losses_of(trained(augmented(inputs)), targets)
            if samples.class_weights is not None:
                losses = losses * samples.class_weights[targets[:, 0].long()]
            optimizer.zero_grad()
            losses.mean().backward()
            if SETTINGS["clip"]:
                nn.utils.clip_grad_norm_(network.parameters(), SETTINGS["clip"])
            for weight in optimizer.param_groups[0]["params"] if SETTINGS["l1"] else []:
                weight.grad += SETTINGS["l1"] * weight.detach().sign()
            optimizer.step()
            schedule.step()
        if not all(each.isfinite().all() for each in network.parameters()):
            raise SystemExit(f"The weights diverged in epoch {epoch}. Lower the rate in model.json.")
        if rank == 0:
            error = error_of(network, samples)
            print(f"epoch {epoch}: validation error {error:.4g}", flush=True)
            keeps_last = SETTINGS["keep"] == "last" or samples.class_weights is not None
            if keeps_last or not len(samples.validation) or error <= least_error:
                least_error, kept = error, copy.deepcopy(network.state_dict())
    if rank == 0:
        save_file(
            {name: array.cpu().contiguous() for name, array in kept.items()},
            str(result),
            {"format": "pt", "epochscope": json.dumps(ABOUT)},
        )
    if processes > 1:
        distributed.destroy_process_group()


if __name__ == "__main__":
    main()
