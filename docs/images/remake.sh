#!/usr/bin/env bash
# Makes the manual's pictures from the built studio, here or in the folder given. With Xvfb and ImageMagick it
# adds training.gif, and with a GPU gpu.png and speed-up.png.
set -euo pipefail
root=$(readlink -f "$(dirname "$0")/../..")
cd "${1:-$root/docs/images}"
PATH=$root/build/bin:$PATH
home=$(mktemp -d)
trap 'rm -r "$home"' EXIT
export QT_QPA_PLATFORM=offscreen XDG_CONFIG_HOME=$home XDG_DATA_HOME=$home

epochscope --theme light --screenshot gallery.png
epochscope --theme light --example spirals --train --after 5 --screenshot spirals.png
epochscope --theme light --example spirals --views weights,projection,histograms,health --train --after 5 \
  --screenshot inside.png
epochscope --theme light --example xor --views microscope --screenshot microscope.png
epochscope --theme light --example optimisers --train --after 5 --screenshot lesson.png
epochscope --theme light --example replicator --views replica,error,accuracy --train --screenshot replicator.png
epochscope --theme light --example fashion-mnist --views confusion,curves,baselines,classes,importance --train \
  --screenshot judge.png
epochscope-cli sweep "$root/resources/examples/1-spirals.json" --vary rate=0.001,0.003,0.01,0.1 --seeds 5 -o "$home/runs.epochscope"
epochscope --theme light "$home/runs.epochscope" --views runs,effects,error,accuracy --screenshot runs.png

awk 'BEGIN {
  print "id,floor area,rooms,heating,built,rent"
  split("gas,electric,heat pump", heating, ",")
  for (i = 1; i <= 600; i++) {
    area = 25 + int(60 * (rand() + rand()))
    printf "%d,%d,%d,%s,%d,%d\n", i, area, 1 + area / 35 + rand(), heating[1 + int(3 * rand() ^ 2)],
      rand() < 0.1 ? -999 : 1900 + 120 * sqrt(rand()), 200 + area * (8 + 5 * rand())
  }
}' >"$home/made-up-flats.csv"
epochscope --theme light "$home/made-up-flats.csv" --screenshot import.png
if command -v xvfb-run >/dev/null && command -v convert >/dev/null; then
  # shellcheck disable=SC2016
  QT_QPA_PLATFORM=xcb xvfb-run -a -s '-screen 0 1280x720x24' bash -c '
    epochscope --theme light --example spirals --train &
    sleep 1
    for frame in {10..49}; do import -silent -window root "$0/$frame.ppm" && sleep 0.15; done
    kill $!' "$home"
  convert -delay 20 "$home"/*.ppm -resize 75% +dither -fuzz 2% -layers Optimize training.gif
fi
if epochscope-cli devices --json | grep -q '"type":"gpu"'; then
  # A GPU ends the example's own ten epochs too soon for a picture.
  sed 's/"epochs": 10/"epochs": 300, "l2": 0.0005/' "$root/resources/examples/8-fashion-mnist.json" >"$home/long.json"
  epochscope --theme dark "$home/long.json" --device gpu --train --after 1.2 --screenshot gpu.png
  epochscope-cli lab scaling --png speed-up.png
fi
