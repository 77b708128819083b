#!/usr/bin/env bash
# Checks a GPU box: every kernel against the CPU, then short runs of each recipe beside PyTorch.
# It works in a checkout, and in the folder that pack.sh makes.
set -euo pipefail
pairs=${1:?usage: check.sh PAIRS.csv}
root=$(cd "$(dirname "$0")/../.." && pwd)

if [ -x "$root/asked-before" ]; then
  binary=$root/asked-before
  # Such a box may have CUDA's libraries only inside PyTorch's wheels.
  if ldd "$binary" | grep -q 'not found'; then
    wheels=$(python3 -c 'import nvidia; print(nvidia.__path__[0])' 2>/dev/null || true)
    LD_LIBRARY_PATH=$(printf '%s:' "$wheels"/*/lib)${LD_LIBRARY_PATH:-/usr/local/cuda/lib64}
    export LD_LIBRARY_PATH
    echo "Using CUDA's libraries from LD_LIBRARY_PATH=$LD_LIBRARY_PATH"
  fi
  # The toolkit that packed it sets what it needs here, and a driver that is too old says so below.
  if ldd "$binary" | grep 'not found'; then
    echo "error: this pack needs those libraries. Pack it again with a toolkit of this machine's CUDA version on the PATH" >&2
    exit 1
  fi
  "$binary" check-kernels
else
  # This hands over to the CUDA build, and so makes it.
  cargo run --manifest-path "$root/Cargo.toml" -p trainer -- check-kernels
  binary=$root/target/cuda/debug/asked-before
fi

# Whatever the sanitizer says, the training is still worth seeing.
status=0
if command -v compute-sanitizer >/dev/null; then
  for tool in memcheck racecheck; do
    if report=$(compute-sanitizer --tool "$tool" --error-exitcode 1 "$binary" check-kernels --quick 2>&1); then
      echo "$tool found nothing"
    elif grep -qi 'device not supported' <<<"$report"; then
      echo "compute-sanitizer cannot attach to this GPU, as in some sandboxes, so $tool was not run"
    else
      echo "$report"
      status=1
    fi
  done
else
  echo "compute-sanitizer is not on the PATH, so it was not run"
fi

python3 "$root/trainer/bench/run.py" "$pairs" --only training --device cuda --binary "$binary"
exit "$status"
