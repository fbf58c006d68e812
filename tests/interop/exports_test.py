"""Each export in its real consumer, against `predict` on the same float32 values. Usage: exports_test.py CLI"""

import collections
import csv
import ctypes
import datetime
import importlib
import io
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from safetensors.torch import load_file, save_file

CLI = str(Path(sys.argv.pop(1)).resolve())
RANDOM = np.random.default_rng(1)
AWKWARD = ["*/ int x; /* ??/", '"""); exit(3) #', "größe\\", "-1", "1"]
# An emoji where a name is cut short, and names that only signs or another script tell apart.
AWKWARD += ["x */ y" + "b" * 93 + "😀 z", "a" * 43 + "😀 rating", "A", "A-", "A+", "温度"]
IMPORT = [
    "import",
    "-o",
    "p",
    "--scaling",
    "raw",
    "--bins",
    "1",
    "--weights",
    "w.safetensors",
    "--layers",
]


class Exports(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.count = 0

    def run_in_folder(self, *command, status=0):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def cli(self, *arguments, status=0):
        return self.run_in_folder(CLI, *arguments, status=status)

    def write_table(self, columns, name="t.csv"):
        with open(self.folder / name, "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])

    def write_images(self, shape, count=48):
        images = RANDOM.integers(0, 200, (count, *shape), dtype=np.uint8)
        labels = np.arange(count) % 3
        images[:, 0] += (25 * labels).astype(np.uint8).reshape(-1, *[1] * (len(shape) - 1))
        np.savez(self.folder / "i.npz", x=images, y=labels)
        return (images.transpose(0, 3, 1, 2) if len(shape) == 3 else images[:, None]).astype(np.float32)

    def export(self, form):
        self.count += 1
        path = self.folder / f"{form}{self.count}{'.h' if form == 'c' else ''}"
        self.cli("export", "p", "--format", form, "-o", path)
        return path

    def load_c(self):
        header = self.export("c")
        flags = [
            "-std=c99",
            "-Wall",
            "-Wextra",
            "-Wdouble-promotion",
            "-Werror",
            "-pedantic",
            "-shared",
            "-fPIC",
        ]
        self.run_in_folder("cc", *flags, "-x", "c", header, "-o", f"{header}.so", "-lm")
        return ctypes.CDLL(f"{header}.so")

    def load_pytorch(self):
        folder = self.export("pytorch")
        for name in ("model", "network"):
            sys.modules.pop(name, None)
        sys.path.insert(0, str(folder))
        return importlib.import_module("model").Model().eval()

    def expect_agreement(self, data, options, raw=None, values=None):
        """`values` holds a table's raw values by column, with None for a gap."""
        summary = json.loads(
            self.cli("train", data, "-o", "p", "--json", "--epochs", "3", *options.split()).stdout
        )
        rows = list(csv.reader(io.StringIO(self.cli("predict", "p", data).stdout)))[1:]
        expected = np.array([row["accuracy" in summary["train"] :] for row in rows], dtype=float)
        self.assertTrue(np.isfinite(expected).all())
        model = self.load_pytorch()
        if raw is None:
            cases = [dict(zip(values, case, strict=True)) for case in zip(*values.values(), strict=True)]
            raw = np.array([model.row(case) for case in cases], dtype=np.float32)
        raw = np.ascontiguousarray(raw)

        session = onnxruntime.InferenceSession(str(self.export("onnx")))
        feed = {"input": raw}
        if session.get_inputs()[0].name != "input":
            feed = {}
            for i, (given, column) in enumerate(zip(session.get_inputs(), model.columns, strict=True)):
                self.assertEqual(given.name, "output_2" if column == "output" else column)
                is_text = "string" in given.type
                feed[given.name] = (
                    np.array([[text or ""] for text in values[column]], dtype=object)
                    if is_text
                    else raw[:, i : i + 1]
                )

        library = self.load_c()
        self.assertEqual(library.model_self_test(), 0)
        from_c = np.zeros(expected.shape, dtype=np.float32)
        for case, answer in zip(raw, from_c, strict=True):
            library.model_predict(ctypes.c_void_p(case.ctypes.data), ctypes.c_void_p(answer.ctypes.data))
        answers = {
            "onnx": session.run(["output"], feed)[0],
            "c": from_c,
            "pytorch": model(torch.tensor(raw)).detach().numpy(),
        }
        for form, answer in answers.items():
            np.testing.assert_allclose(
                answer, expected, rtol=2e-6, atol=1e-4, equal_nan=False, err_msg=f"{form}, {options}"
            )
        return library, raw

    def write_points(self):
        x, y = RANDOM.normal(size=(2, 90)).astype(np.float32).astype(float)
        self.write_table({"x": x, "y": y, "kind": ["up" if value > 0 else "down" for value in x * y]})
        return np.stack([x, y], 1).astype(np.float32)

    def test_every_activation_loss_and_dense_layer(self):
        raw = self.write_points()
        for activation in ["sigmoid", "tanh", "relu", "leaky-relu", "gelu", "silu", "sine", "linear"]:
            self.expect_agreement("t.csv", f"--layers 5,4 --activation {activation}", raw)
        for loss in ["binary-cross-entropy", "mse", "huber --output-activation linear", "perceptron"]:
            self.expect_agreement("t.csv", f"--layers 6 --loss {loss}", raw)
        self.expect_agreement("t.csv", "--layers norm,7,norm,dropout0.3,res7,dropout0.1,res5,rbf6", raw)
        library, _ = self.expect_agreement(
            "t.csv", "--layers none --features x,y,x^2,y^2,xy,sin-x,sin-y", raw
        )
        for x, is_far in (0, 0), (float("nan"), 0), (50, 1):
            self.assertEqual(
                library.model_predict((ctypes.c_float * 2)(x, 0), (ctypes.c_float * 2)()), is_far
            )

    def test_every_column_type_with_awkward_names(self):
        count = 400
        days = 19000 + RANDOM.permutation(4000)[:count] / 4
        gaps = lambda values, gap=None: [gap if i % 11 == 3 else value for i, value in enumerate(values)]  # noqa: E731
        floats = lambda values: values.astype(np.float32).astype(float).tolist()  # noqa: E731
        values = {
            AWKWARD[0]: gaps(floats(RANDOM.normal(size=count))),
            "far": floats(1e6 + RANDOM.normal(size=count)),
            "tiny": floats(1e-9 * RANDOM.normal(size=count)),
            "coded": gaps(floats(RANDOM.normal(20, 3, count)), -999),
            AWKWARD[1]: gaps(RANDOM.choice(AWKWARD, count).tolist()),
            "marked": RANDOM.choice(["red", "blue", "NULL", "n/A", "-"], count).tolist(),
            "output": RANDOM.choice(["2", "4", "5more"], count).tolist(),
            "when": days.tolist(),
        }
        dates = [f"{datetime.datetime(1970, 1, 1) + datetime.timedelta(day):%Y-%m-%d %H:%M}" for day in days]
        others = {
            "when": dates,
            "label": RANDOM.choice(AWKWARD, count),
            "a": RANDOM.normal(5, 3, count),
            "b": RANDOM.normal(size=count),
        }
        self.write_table(values | others)
        self.expect_agreement(
            "t.csv", "--layers 9 --bins 4 --target label --ignore a --ignore b", values=values
        )
        header = self.export("c").read_text(encoding="utf-8")
        for name in ("CLASS_A", "CLASS_A_MINUS", "CLASS_A_PLUS", "CLASS_U6E29_U5EA6", "CLASS_GROSSE"):
            self.assertIn(f"MODEL_{name} =", header)
        self.assertNotIn("model_convolve", header)
        self.expect_agreement("t.csv", "--layers 9 --target a --target b --ignore label", values=values)
        self.expect_agreement(
            "t.csv",
            "--layers 9 --target label --ignore a --ignore b --loss binary-cross-entropy",
            values=values,
        )

    def test_every_image_layer(self):
        raw = self.write_images((9, 11, 3))
        for layers in [
            "conv4x3,norm,pool,dropout0.2,6",
            "conv3x2,conv4x4s2p1,avgpool3s1,globalpool",
            "res3,res5s2,pool2s1,rbf4",
        ]:
            self.expect_agreement("i.npz", f"--layers {layers} --batch 8", raw)
        raw = self.write_images((6, 5))
        self.expect_agreement("i.npz", "--layers 8,3,8 --task replicate", raw)
        self.assertIn(
            "crop",
            onnxruntime.InferenceSession(str(self.export("onnx")))
            .get_modelmeta()
            .custom_metadata_map["resize"],
        )

    def test_past_rows_are_refused_by_name(self):
        self.write_table({"x": RANDOM.normal(size=60), "y": RANDOM.normal(size=60)})
        self.cli("train", "t.csv", "-o", "p", "--window", "2", "--epochs", "1")
        for form in ("onnx", "c", "pytorch"):
            self.assertIn(
                "past rows", self.cli("export", "p", "--format", form, "-o", "out", status=2).stderr
            )
        self.assertFalse((self.folder / "out").exists())

    def test_pytorch_trains_on_in_two_processes_and_its_weights_come_back(self):
        self.write_images((8, 8), 300)
        options = [
            "i.npz",
            "--layers",
            "conv4x3,norm,pool,8",
            "--epochs",
            "1",
            "--rate",
            "0.01",
            "--batch",
            "33",
            "--json",
        ]
        options += [
            "--flip",
            "horizontal",
            "--rotation",
            "3",
            "--erase",
            "0.1",
            "--clip",
            "5",
            "--l1",
            "1e-6",
            "--class-weights",
            "balanced",
        ]
        before = json.loads(self.cli("train", *options, "-o", "p").stdout)
        folder = self.export("pytorch")
        torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc_per_node", "2"]
        # PyTorch 1.13 cannot read its own default for these under Python 3.11.
        torchrun += ["--redirects", "1", "--tee", "1"]
        said = self.run_in_folder(*torchrun, folder / "train.py", "--epochs", "40").stdout
        after = json.loads(
            self.cli("import", *options, "-o", "p", "--weights", folder / "trained.safetensors").stdout
        )
        self.assertLess(after["train"]["loss"], 0.8 * before["train"]["loss"])
        self.assertAlmostEqual(1 - after["validation"]["accuracy"], float(said.split()[-1]), 3)
        again = json.loads(
            self.cli("import", *options, "-o", "p", "--weights", folder / "weights.safetensors").stdout
        )
        self.assertEqual(again["weights_sha256"], before["weights_sha256"])

    def test_pytorch_takes_the_same_steps_as_the_engine(self):
        self.write_points()
        for optimizer in ("sgd", "nesterov", "rmsprop", "adam", "adamw"):
            options = [
                "t.csv",
                "--layers",
                "5",
                "--activation",
                "tanh",
                "--batch",
                "90",
                "--epochs",
                "25",
                "--keep",
                "last",
            ]
            options += [
                "--optimizer",
                optimizer,
                "--l1",
                "0.001",
                "--l2",
                "0.01",
                "--clip",
                "0.2",
                "--precision",
                "fp32",
                "-o",
                "p",
            ]
            self.cli("train", *options)
            folder = self.export("pytorch")
            self.run_in_folder(sys.executable, folder / "train.py")
            self.cli("import", *options, "--weights", folder / "weights.safetensors")
            self.cli("resume", "p")
            theirs = load_file(str(folder / "trained.safetensors"))
            for name, ours in load_file(str(self.export("safetensors"))).items():
                np.testing.assert_allclose(ours, theirs[name], atol=2e-4, equal_nan=False, err_msg=optimizer)

    def test_a_pytorch_export_writes_over_nothing_and_never_saves_nan(self):
        self.write_points()
        self.cli("train", "t.csv", "-o", "p", "--target", "x", "--optimizer", "sgd", "--epochs", "1")
        folder = self.export("pytorch")
        about = json.loads((folder / "model.json").read_text())
        about["training"]["rate"] = 1e6
        (folder / "model.json").write_text(json.dumps(about))
        self.assertIn(
            "write over", self.cli("export", "p", "--format", "pytorch", "-o", folder, status=2).stderr
        )
        self.assertIn(
            "diverged",
            self.run_in_folder(sys.executable, folder / "train.py", "--epochs", "20", status=1).stderr,
        )
        self.assertFalse((folder / "trained.safetensors").exists())

    def test_pytorch_keeps_its_start_if_that_was_best_and_goes_on_from_its_result(self):
        self.write_points()
        self.cli("train", "t.csv", "-o", "p", "--target", "x", "--keep", "best", "--epochs", "20")
        folder = self.export("pytorch")
        about = json.loads((folder / "model.json").read_text())

        def train(**settings):
            (folder / "model.json").write_text(json.dumps(about | {"training": about["training"] | settings}))
            said = self.run_in_folder(sys.executable, folder / "train.py", "--epochs", "1").stdout
            return [float(line.split()[-1]) for line in said.splitlines()]

        start, spoilt = train(rate=5)
        self.assertGreater(spoilt, start)
        again, last = train(rate=5, keep="last")
        self.assertEqual(again, start)
        self.assertEqual(train()[0], last)

    def test_an_export_fills_an_empty_folder_and_leaves_a_pipe(self):
        self.write_points()
        self.cli("train", "t.csv", "-o", "p", "--epochs", "1")
        empty, pipe = self.folder / "empty", self.folder / "pipe"
        empty.mkdir()
        inode = empty.stat().st_ino
        self.cli("export", "p", "--format", "pytorch", "-o", empty)
        self.assertEqual((empty.stat().st_ino, (empty / "train.py").exists()), (inode, True))
        os.mkfifo(pipe)
        self.assertIn("a pipe", self.cli("export", "p", "--format", "onnx", "-o", pipe, status=2).stderr)
        self.assertTrue(pipe.is_fifo())

    def test_times_too_close_for_a_float_are_refused_by_their_column(self):
        times = [f"2024-05-01 10:{second // 60:02}:{second % 60:02}" for second in range(600)]
        self.write_table({"when": times, "y": np.arange(600) + RANDOM.normal(size=600)})
        self.cli("train", "t.csv", "-o", "p", "--epochs", "1")
        for form in ("onnx", "c", "pytorch"):
            self.assertIn('"when"', self.cli("export", "p", "--format", form, "-o", "out", status=2).stderr)

    def test_weights_from_elsewhere_see_pixels_from_0_to_1(self):
        raw = self.write_images((6, 5))
        network = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(30, 3))
        self.expect_import(network, raw / 255, "none", "i.npz")

    def test_values_beyond_a_float_are_refused_by_their_column(self):
        self.write_table({"x": RANDOM.normal(size=60), "huge": 1e40 * RANDOM.normal(size=60)})
        self.cli("train", "t.csv", "-o", "p", "--epochs", "1")
        for form in ("onnx", "c", "pytorch"):
            self.assertIn('"huge"', self.cli("export", "p", "--format", form, "-o", "out", status=2).stderr)

    def test_our_own_weights_come_back_only_with_their_meaning(self):
        self.write_points()
        options = ["t.csv", "-o", "p", "--layers", "5", "--epochs", "1"]
        self.cli("train", *options, "--activation", "sine")
        options += ["--weights", self.export("safetensors")]
        self.assertIn("sine", self.cli("import", *options, status=2).stderr)
        options += ["--activation", "sine"]
        self.assertIn("encoded otherwise", self.cli("import", *options, "--data-seed", "9", status=2).stderr)
        self.assertIn(
            "the loss", self.cli("import", *options, "--loss", "binary-cross-entropy", status=2).stderr
        )
        self.assertEqual(self.cli("import", *options).returncode, 0)
        self.assertNotIn("unfinished", self.cli("predict", "p", "t.csv").stderr)

    def expect_import(self, network, raw, layers, data="t.csv"):
        save_file(network.state_dict(), str(self.folder / "w.safetensors"))
        self.cli(*IMPORT, layers, data)
        rows = list(csv.reader(io.StringIO(self.cli("predict", "p", data).stdout)))[1:]
        expected = network.float().eval()(torch.tensor(raw)).softmax(1).detach()
        np.testing.assert_allclose(np.array(rows)[:, 1:].astype(float), expected, atol=1e-5, equal_nan=False)

    def test_names_and_biases_from_elsewhere(self):
        raw, nn = self.write_points(), torch.nn
        normed = nn.Sequential(nn.Linear(2, 4), nn.BatchNorm1d(4), nn.ReLU(), nn.Linear(4, 2, bias=False))
        normed(torch.tensor(raw))
        self.expect_import(normed, raw, "4,norm")

        def named(*names):
            layers = [nn.Linear(2, 2), nn.ReLU(), nn.Linear(2, 2), nn.ReLU(), nn.Linear(2, 2)]
            return nn.Sequential(
                collections.OrderedDict(zip([names[0], "a", names[1], "b", names[2]], layers, strict=True))
            )

        self.expect_import(named("dense0", "dense1", "dense2"), raw, "2,2")
        save_file(named("input", "hidden", "out").state_dict(), str(self.folder / "w.safetensors"))
        self.assertIn("could be", self.cli(*IMPORT, "2,2", "t.csv", status=2).stderr)

    def test_weights_from_elsewhere_are_matched_by_shape(self):
        raw = self.write_points()
        layers = [
            torch.nn.Linear(2, 4),
            *[each for _ in range(5) for each in (torch.nn.ReLU(), torch.nn.Linear(4, 4))],
        ]
        network = torch.nn.Sequential(*layers, torch.nn.ReLU(), torch.nn.Linear(4, 2))
        for kind in (torch.float64, torch.float16, torch.bfloat16):
            self.expect_import(network.to(kind), raw, "4,4,4,4,4,4")
        self.assertIn("Layer 1 needs weights of 3×2", self.cli(*IMPORT, "3", "t.csv", status=2).stderr)
        self.assertIn("no layer for", self.cli(*IMPORT, "4", "t.csv", status=2).stderr)
        whole = (self.folder / "w.safetensors").read_bytes()
        for length in (5, 40, len(whole) - 1):
            (self.folder / "w.safetensors").write_bytes(whole[:length])
            self.assertIn("cut short", self.cli(*IMPORT, "4", "t.csv", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
