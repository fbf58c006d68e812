#!/usr/bin/env bash
# Runs the scripts and timing programs that the manual names, on little input, and checks the form of what
# they give. LONG_TESTS=1 runs the slow ones instead.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
export PATH=$PWD/build/consumers/bin:$PATH QT_QPA_PLATFORM=offscreen PYTHONDONTWRITEBYTECODE=1

# expect COUNT PATTERN COMMAND...: it succeeds, and prints so many lines that match.
expect() {
  echo "${*:3}"
  "${@:3}" | tee "$work/out"
  [ "$(grep -cE "$2" "$work/out")" = "$1" ]
}

number='[0-9][0-9,]*(\.[0-9]+)?'
if [ -z "${LONG_TESTS:-}" ]; then
  expect 1 "^\| spiral (\| $number ){3}\|" tests/bench/compare.py --peers torch-eager --workloads spiral
  expect 1 "^\| crabs (\| $number ){4}\|" tests/bench/defaults.py --only crabs
  expect 1 "^\| import (\| $number ){3}\|" build/bin/feature_timing 200
else
  expect 1 "^\| import (\| $number ){3}\|" build/bin/feature_timing --images 100
  expect 3 "$number µs a step" build/bin/window_timing
  expect 8 ' agree$' tests/interop/agree_with_pytorch.py
  expect 8 'number_of_executed_units: [1-9]' bash -c 'tests/fuzz/run.sh 2 2>&1'
  docs/images/remake.sh "$work"
  for picture in docs/images/*.png; do
    # Two of them need a GPU.
    [[ $picture =~ gpu|speed-up ]] || file "$work/${picture##*/}" | grep PNG
  done
fi
