#!/usr/bin/env bash
# Packs the CUDA build, the checks and any files or folders given, for a GPU machine with no Rust
# and no network. The archive comes in parts of 60 MB.
set -euo pipefail
out=${1:?usage: pack.sh OUT_FOLDER [FILE_OR_FOLDER...]}
shift
root=$(cd "$(dirname "$0")/../.." && pwd)
"$root/dev" cuda

staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
pack=$staging/asked-before-gpu
mkdir -p "$pack/trainer" "$pack/data" "$out"
strip -o "$pack/asked-before" "$root/target/cuda/debug/asked-before"
cp -R "$root/trainer/bench" "$root/trainer/gpu" "$pack/trainer"
[ $# = 0 ] || cp -RL "$@" "$pack/data"

rm -f "$out"/asked-before-gpu.tar.xz.*
tar -C "$staging" -c asked-before-gpu | xz -T0 -2 | split -b 60000000 - "$out/asked-before-gpu.tar.xz."
ls -l "$out"
cuda=$(ldd "$pack/asked-before" | sed -n 's/.*libcublas\.so\.\([0-9]*\) .*/\1/p')
echo "It needs the libraries of CUDA $cuda, and a driver as new as the toolkit (580 or later for CUDA 13)."
echo "On the GPU machine: cat asked-before-gpu.tar.xz.* | tar -xJ"
