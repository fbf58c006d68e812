"""A network from EpochScope, for raw values.

    from model import Model
    model = Model().eval()
    answers = model(torch.tensor([model.row({"width": 1.4, "colour": "red"})]))

A table's row has a float for each of `columns`: a date is days since 1970, a time alone is a fraction of a day,
a category is its place in its list, and NaN is missing. Images are N x C x H x W, from 0 to 255. The answers go
by `outputs`: class probabilities, values in their own units, or an image pixel by pixel. It needs torch and safetensors.
"""

import json
import math
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import nn

from network import Network

HERE = Path(__file__).parent
ABOUT: dict[str, Any] = json.loads((HERE / "model.json").read_text(encoding="utf-8"))
WAVE, MATCH = 1, 2


class Model(nn.Module):
    columns = [column["name"] for column in ABOUT["columns"]]
    outputs = ABOUT["outputs"]

    def __init__(self, weights: Path = HERE / "weights.safetensors") -> None:
        super().__init__()
        self.network = Network()
        self.network.load_state_dict(load_file(str(weights)))

    @staticmethod
    def row(values: dict[str, float | str | None]) -> list[float]:
        """One case from its values by column. None is missing."""
        return [number_of(values[column["name"]], column.get("categories")) for column in ABOUT["columns"]]

    def forward(self, raw: torch.Tensor) -> torch.Tensor:
        return decode(self.network(encode(raw)))


def plain(text: str) -> str | float:
    """What counts of a category: its value if it is a number, and else its letters in any case."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return text.lower()


def number_of(value: float | str | None, categories: list[str] | None) -> float:
    text = "" if value is None else str(value).strip()
    if categories and text in categories:
        return categories.index(text)
    if text.lower() in ABOUT["missing_marks"]:
        return math.nan
    if categories is None:
        return float(text)
    return next((place for place, each in enumerate(categories) if plain(each) == plain(text)), -1)


def encode(raw: torch.Tensor) -> torch.Tensor:
    if "pixels" in ABOUT:
        return (raw.float() - ABOUT["pixels"]["mean"]) / ABOUT["pixels"]["deviation"]
    rules = torch.tensor(ABOUT["rules"], dtype=torch.float64, device=raw.device)
    kind, column, offset, scale, low, high, if_missing = rules.T
    codes = raw.new_tensor([each.get("missing", math.nan) for each in ABOUT["columns"]], dtype=torch.float32)
    is_missing = (raw.isnan() | (raw.float() == codes))[:, column.long()]
    value = raw.double()[:, column.long()]
    x = torch.clamp((value - offset) * scale, low, high)
    x = torch.where(kind == WAVE, torch.sin(2 * math.pi * value.fmod(scale) / scale + offset), x)
    x = torch.where(kind == MATCH, (value == offset).double(), x)
    x = torch.where(is_missing, if_missing, x).float()
    terms = []
    for first, second, is_sine in ABOUT["terms"]:
        term = x[:, first] * (1 if second is None else x[:, second])
        terms.append(torch.sin(math.pi * term) if is_sine else term)
    return torch.stack(terms, 1) if terms else x


def decode(x: torch.Tensor) -> torch.Tensor:
    if not ABOUT["classifies"]:
        deviation, mean = x.new_tensor([[each["deviation"], each["mean"]] for each in ABOUT["targets"]]).T
        return x * deviation + mean
    loss = ABOUT["training"]["loss"]
    if loss == "cross-entropy":
        return x.softmax(1)
    x = {"binary-cross-entropy": x.sigmoid(), "perceptron": (x > 0).float()}.get(loss, x)
    if x.shape[1] == 1:
        return torch.cat([1 - x, x], 1)
    return x.clamp(min=1e-30) / x.clamp(min=1e-30).sum(1, keepdim=True)
