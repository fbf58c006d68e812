#!/usr/bin/env python3
"""Time one training step of each workload in PyTorch and JAX, each at its best.

The data already sits on the device. A step gathers a shuffled batch, runs forward and
backward, updates the weights and adds the loss to a sum on the device. Compilation is
not timed. "convNxK" is N filters of KxK with 'same' padding; "pool" is 2x2 max pooling.
Prints one JSON object a line: workload, peer, precision, microseconds a step (median of 5).
"""

import argparse
import json
import math
import os
import re
import statistics
import time
from pathlib import Path

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
WINDOW_SECONDS = 0.15


def median_step_us(run, steps_a_call):
    """`run(n)` makes n calls and waits for the device."""
    run(2)
    start = time.perf_counter()
    run(1)
    calls = max(1, int(WINDOW_SECONDS / (time.perf_counter() - start)))
    samples = []
    for _ in range(5):
        start = time.perf_counter()
        run(calls)
        samples.append((time.perf_counter() - start) / (calls * steps_a_call) * 1e6)
    return statistics.median(samples)


def plan(work):
    """Yield (kind, inputs, outputs, kernel size, is last) for each layer."""
    shape = list(work["input"])
    for index, layer in enumerate([*work["layers"], work["outputs"]]):
        last = index == len(work["layers"])
        if layer == "pool":
            shape = [shape[0], shape[1] // 2, shape[2] // 2]
            yield "pool", 0, 0, 0, last
        elif isinstance(layer, str):
            filters, size = map(int, re.findall(r"\d+", layer))
            yield "conv", shape[0], filters, size, last
            shape[0] = filters
        else:
            yield "dense", math.prod(shape), layer, 0, last
            shape = [layer]


def torch_model(work):
    from torch import nn

    activations = {"relu": nn.ReLU, "tanh": nn.Tanh, "sigmoid": nn.Sigmoid}
    layers = []
    for kind, inputs, outputs, size, last in plan(work):
        if kind == "pool":
            layers.append(nn.MaxPool2d(2))
            continue
        layers += (
            [nn.Conv2d(inputs, outputs, size, padding=size // 2)]
            if kind == "conv"
            else [nn.Flatten(), nn.Linear(inputs, outputs)]
        )
        name = work.get("output_activation") if last else work["activation"]
        if name:
            layers.append(activations[name]())
    return nn.Sequential(*layers)


def torch_training(work, model, capturable):
    """The loss and the optimiser."""
    import torch

    criterion = torch.nn.CrossEntropyLoss() if work["loss"] == "cross-entropy" else torch.nn.MSELoss()
    options = {"fused": True} if torch.__version__ >= "2.4" else {}
    if work["optimizer"] == "adam":
        return criterion, torch.optim.Adam(model.parameters(), 1e-3, capturable=capturable, **options)
    return criterion, torch.optim.SGD(model.parameters(), 0.03, **options)


def time_torch(work, precision, mode):
    import torch

    gpu = torch.cuda.is_available()
    if mode != "eager" and not gpu:
        return None
    device = "cuda" if gpu else "cpu"
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = precision != "fp32"
    torch.backends.cudnn.benchmark = True
    model = torch_model(work).to(device)
    rows, batch, width = work["rows"], work["batch"], work["outputs"]
    x = torch.randn(rows, *work["input"], device=device)
    if x.dim() == 4:
        model, x = model.to(memory_format=torch.channels_last), x.to(memory_format=torch.channels_last)
    classify = work["loss"] == "cross-entropy"
    y = torch.randint(width, (rows,), device=device) if classify else torch.rand(rows, width, device=device)
    criterion, optimizer = torch_training(work, model, capturable=mode != "eager")
    steps = 20 if gpu else 4
    order = torch.randperm(rows, device=device)[: steps * batch].view(steps, batch)
    total = torch.zeros((), device=device)

    def loss_of(picked):
        with torch.autocast(device, torch.bfloat16, enabled=precision == "bf16", cache_enabled=False):
            return criterion(model(x[picked]).float(), y[picked])

    if mode == "compile+graph":
        torch._dynamo.reset()
        loss_of = torch.compile(loss_of)

    def some_steps():
        for picked in order:
            optimizer.zero_grad(set_to_none=True)
            loss = loss_of(picked)
            loss.backward()
            optimizer.step()
            total.add_(loss.detach())

    call = some_steps
    if mode != "eager":
        with torch.cuda.stream(torch.cuda.Stream()):
            some_steps()
        torch.cuda.synchronize()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            some_steps()
        call = graph.replay

    def run(calls):
        for _ in range(calls):
            call()
        total.item()

    return median_step_us(run, steps)


def time_jax(work, precision, mode):
    import jax
    import jax.numpy as jnp

    gpu = jax.default_backend() != "cpu"
    if mode == "unrolled" and not gpu:
        return None
    dtype = jnp.bfloat16 if precision == "bf16" else jnp.float32
    exactness = "highest" if precision == "fp32" else "default"
    activations = {"relu": jax.nn.relu, "tanh": jnp.tanh, "sigmoid": jax.nn.sigmoid}
    key, layers = jax.random.key(0), list(plan(work))
    params = [
        None
        if kind == "pool"
        else (
            jax.random.normal(key, (size, size, inputs, outputs) if size else (inputs, outputs))
            / math.sqrt(inputs * max(size, 1) ** 2),
            jnp.zeros(outputs),
        )
        for kind, inputs, outputs, size, _ in layers
    ]
    rows, batch, width = work["rows"], work["batch"], work["outputs"]
    x = jax.random.normal(key, (rows, *work["input"][1:], work["input"][0]))
    classify = work["loss"] == "cross-entropy"
    y = jax.random.randint(key, (rows,), 0, width) if classify else jax.random.uniform(key, (rows, width))

    def loss_of(params, h, target):
        h = h.astype(dtype)
        for (kind, _, _, _, last), param in zip(layers, params, strict=True):
            if kind == "pool":
                n, height, wide, channels = h.shape
                h = h.reshape(n, height // 2, 2, wide // 2, 2, channels).max((2, 4))
                continue
            w, b = (p.astype(dtype) for p in param)
            if kind == "conv":
                h = (
                    jax.lax.conv_general_dilated(
                        h, w, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"), precision=exactness
                    )
                    + b
                )
            else:
                h = jnp.dot(h.reshape(batch, -1), w, precision=exactness) + b
            name = work.get("output_activation") if last else work["activation"]
            h = activations[name](h) if name else h
        h = h.astype(jnp.float32)
        return (
            -(jax.nn.log_softmax(h) * jax.nn.one_hot(target, width)).sum(1).mean()
            if classify
            else ((h - target) ** 2).mean()
        )

    def train(state, x, y, order):
        def step(state, picked):
            params, m, v, t, total = state
            loss, grads = jax.value_and_grad(loss_of)(params, x[picked], y[picked])
            if work["optimizer"] == "sgd":
                return (jax.tree.map(lambda p, g: p - 0.03 * g, params, grads), m, v, t, total + loss), None
            t = t + 1
            m = jax.tree.map(lambda a, g: 0.9 * a + 0.1 * g, m, grads)
            v = jax.tree.map(lambda a, g: 0.999 * a + 0.001 * g * g, v, grads)
            params = jax.tree.map(
                lambda p, a, b: p - 1e-3 * a / (1 - 0.9**t) / (jnp.sqrt(b / (1 - 0.999**t)) + 1e-8),
                params,
                m,
                v,
            )
            return (params, m, v, t, total + loss), None

        if steps == 1:
            return step(state, order[0])[0]
        return jax.lax.scan(step, state, order, unroll=10 if mode == "unrolled" else 1)[0]

    # On the CPU a convolution inside a compiled loop takes a path many times slower.
    heavy = len(work["input"]) == 3 or batch >= 1024
    steps = 200 if gpu else 1 if heavy else 100 if batch >= 64 else 2000
    order = jax.random.randint(key, (steps, batch), 0, rows)
    state = (
        params,
        jax.tree.map(jnp.zeros_like, params),
        jax.tree.map(jnp.zeros_like, params),
        jnp.zeros(()),
        jnp.zeros(()),
    )
    train = jax.jit(train, donate_argnums=0)

    def run(calls):
        nonlocal state
        for _ in range(calls):
            state = train(state, x, y, order)
        jax.block_until_ready(state)

    return median_step_us(run, steps)


PEERS = {
    "torch-eager": (time_torch, "eager"),
    "torch-graph": (time_torch, "graph"),
    "torch-compile": (time_torch, "compile+graph"),
    "jax-scan": (time_jax, "scan"),
    "jax-unrolled": (time_jax, "unrolled"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--file", type=Path, default=Path(__file__).parents[2] / "resources/workloads.json")
    parser.add_argument("--workloads", nargs="*", help="default: all in the file")
    parser.add_argument("--peers", nargs="*", default=list(PEERS), choices=list(PEERS))
    parser.add_argument("--precisions", nargs="*", default=["fp32"], choices=["fp32", "tf32", "bf16"])
    args = parser.parse_args()
    workloads = json.loads(args.file.read_text())
    for name in args.workloads or workloads:
        for peer in args.peers:
            for precision in args.precisions:
                timer, mode = PEERS[peer]
                step_us = timer(workloads[name], precision, mode)
                if step_us is not None:
                    print(
                        json.dumps(
                            {
                                "workload": name,
                                "peer": peer,
                                "precision": precision,
                                "step_us": round(step_us, 2),
                            }
                        ),
                        flush=True,
                    )


if __name__ == "__main__":
    main()
