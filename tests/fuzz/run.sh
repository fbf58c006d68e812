#!/usr/bin/env bash
# Fuzzes each parser, or those named, for SECONDS: run.sh SECONDS [TARGET...]. Needs clang-19,
# libclang-rt-19-dev and unzip. What it finds is left in build/fuzz.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-600}
shift || true
[ $# -gt 0 ] || set -- table fann xlsx ods cifar npy idx safetensors
cmake --preset fuzz --log-level=WARNING >/dev/null
cmake --build build/fuzz --target fuzz_readers
files=$PWD/tests/readers/files
cd build/fuzz

seed() {
  case $1 in
  table) printf 'id;day;x;kind\n1;1.2.2024 10:00;1,5;"a"\n2;2.2.2024 11:00;-999;b\n3;;7;a\n' ;;
  fann) printf '2 2 1\n0 1\n1\n1 1\n-1\n' ;;
  xlsx)
    for part in workbook.xml _rels/workbook.xml.rels styles.xml sharedStrings.xml worksheets/sheet1.xml; do
      unzip -p "$files/table.xlsx" "xl/$part" || true
      printf '\f'
    done
    ;;
  ods) unzip -p "$files/table.ods" content.xml ;;
  cifar) head -c 3073 /dev/zero ;;
  npy) tail -c +7 "$files/x.npy" ;;
  idx) printf '\10\2\0\0\0\2\0\0\0\1ab' ;;
  safetensors) printf '\66\0\0\0\0\0\0\0{"w":{"dtype":"F16","shape":[2],"data_offsets":[0,4]}}abcd' ;;
  esac
}

for target in "$@"; do
  mkdir -p "corpus/$target"
  seed "$target" >"corpus/$target/seed"
  FUZZ_TARGET=$target bin/fuzz_readers "corpus/$target" -max_total_time="$seconds" -timeout=60 -rss_limit_mb=8192 \
    -detect_leaks=0 -verbosity=0 -print_funcs=0 -print_final_stats=1
done
