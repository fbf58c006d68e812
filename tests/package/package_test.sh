#!/usr/bin/env bash
# Unpacks the .deb far from the checkout, and uses all that is in it: the programs, the library, the completion
# and each command of the manual. Usage: package_test.sh BUILD_FOLDER
set -euo pipefail
script=$(readlink -f "$0")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cpack --config "$1/CPackConfig.cmake" -B "$work/deb" >/dev/null
cd "$work"
dpkg-deb --extract deb/epochscope_*.deb root
dpkg-deb --field deb/epochscope_*.deb Depends | grep -q 'opencl-icd.*libqt6charts6'
usr=$work/root/usr
export PATH=$usr/bin:$PATH QT_QPA_PLATFORM=offscreen XDG_CONFIG_HOME=$work XDG_DATA_HOME=$work

desktop-file-validate "$usr"/share/applications/*.desktop
zgrep -q 'stop\\-early' "$usr/share/man/man1/epochscope-cli.1.gz"
epochscope --example xor --train --screenshot xor.png | grep -q weights_sha256

# shellcheck source=resources/install/completion.sh
. "$usr/share/bash-completion/completions/epochscope-cli"
expect_completion() {
  COMP_WORDS=("${@:2}")
  COMP_CWORD=$(($# - 2))
  _epochscope
  [ "${COMPREPLY[*]}" = "$1" ] || { echo "${*:2} completes to: ${COMPREPLY[*]}" && exit 1; }
}
expect_completion sweep epochscope-cli sw
expect_completion race epochscope-cli lab r
expect_completion --seeds epochscope-cli sweep t.csv --seeds
expect_completion --screenshot epochscope --scr

cmake -S "$usr/share/doc/epochscope/examples/library" -B xor "-DCMAKE_PREFIX_PATH=$usr" >/dev/null
cmake --build xor >/dev/null
xor/xor | grep ': 0 1 1 0$'
if ldd xor/xor | grep Qt; then
  exit 1
fi

awk 'BEGIN {
  print "length,width,species"
  for (i = 0; i < 60; i++) printf "%.2f,%.2f,%s\n", i % 2 + rand(), rand(), i % 2 ? "tall" : "short"
}' >flowers.csv
cp "$(dirname "$script")/../../resources/lessons/2-xor-and-layers.json" lesson.json
mkdir -p handed-in photos/{one,other}
epochscope-cli train lesson.json -o handed-in/one.epochscope >/dev/null 2>&1
cp xor.png "$usr"/share/doc/epochscope/docs/images/g*.png photos/one
cp "$usr"/share/doc/epochscope/docs/images/[is]*.png photos/other
# A line with capitals or brackets in it only shows a command's form.
cat "$usr"/share/doc/epochscope/{README.md,docs/command-line.md,docs/*.md} |
  sed -n 's,^\(build/bin/\)\?\(epochscope-cli [^#]*\).*,\2,p' | grep -v '[][]\| [A-Z]\{2,\}' | awk '!seen[$0]++' >commands
[ "$(wc -l <commands)" -gt 15 ]
while read -r command; do
  echo "$command"
  bash -c "$command" >/dev/null 2>errors </dev/null || { cat errors && exit 1; }
done <commands
