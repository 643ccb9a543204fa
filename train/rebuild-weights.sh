#!/usr/bin/env bash
# Rebuilds weights/ from public audio. Run it again to resume.
set -euo pipefail
if [ $# -lt 2 ]; then
  echo "Usage: $0 <base folder> <work folder> [options for gather]" >&2
  exit 2
fi
base=$(realpath "$1")
work=$(realpath -m "$2")
cd "$(dirname "$0")/.."

npm ci
npm ci --prefix train --ignore-scripts
npx tsx train/src/gather/main.ts --base "$base" --out "$work/corpus" "${@:3}"
npm run trainer -- train "$work/corpus/training" --recipe base --out "$work/base"
npm run trainer -- calibrate "$work/base/small.bin" "$base/meetings" --out "$work/base/calibrated.bin"
npm run trainer -- train "$work/corpus/training" --recipe shipped --from "$work/base/calibrated.bin" --out "$work/run"
for model in default fast; do
  npm run trainer -- calibrate "$work/run/$model.bin" "$base/meetings" --out "weights/$model.bin"
done
npm run trainer -- train "$work/corpus/training" --recipe speakers --out "$work/speakers"
npm run trainer -- train "$work/corpus/training" --recipe alike --from "$work/speakers/speakers.bin" --out "$work/alike"
cp "$work/alike/speakers.bin" weights/
npm run build
