#!/usr/bin/env bash
# Makes the manual's pictures from the built studio. On a machine with a GPU it adds gpu.png.
set -euo pipefail
cd "$(dirname "$0")"
PATH=../../build/bin:$PATH
home=$(mktemp -d)
trap 'rm -r "$home"' EXIT
export QT_QPA_PLATFORM=offscreen XDG_CONFIG_HOME=$home XDG_DATA_HOME=$home

epochscope --theme light --screenshot gallery.png
epochscope --theme light --example spirals --train --after 5 --screenshot spirals.png
if epochscope-cli devices --json | grep -q '"type":"gpu"'; then
  # A GPU ends the example's own ten epochs too soon for a picture.
  sed 's/"epochs": 10/"epochs": 300, "l2": 0.0005/' ../../resources/examples/8-fashion-mnist.json >"$home/long.json"
  epochscope --theme dark "$home/long.json" --device gpu --train --after 1.2 --screenshot gpu.png
fi
