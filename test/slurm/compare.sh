#!/usr/bin/env bash
# Runs a study on Slurm, cancelling a task and submitting again, and then locally in a workspace
# of its own. It fails unless both give the same files.
#   test/slurm/with-slurm.sh test/slurm/compare.sh STUDY MANIFEST NEW_FOLDER
set -euo pipefail
study=$1 manifest=$2 folder=$3
cli=$(cd "$(dirname "$0")/../.." && pwd)/out/main/cli.js
gyrus() { node "$cli" "$@"; }
drain() { while [ -n "$(squeue --noheader)" ]; do sleep 1; done; }

submit=$(gyrus cluster plan "$study" --manifest "$manifest" --tasks 4 \
  --workspace "$folder/cluster-workspace" --job "$folder/job" --out "$folder/cluster")
array=$("$submit" --time=60 | awk 'NR == 1 { print $3 }')
scancel "${array}_3"
drain
gyrus cluster status "$folder/job"
grep 'have not finished' "$folder/job/logs/gather.log"

"$submit" --time=60
drain
tail -n 3 "$folder"/job/logs/*

gyrus run "$study" --manifest "$manifest" --workspace "$folder/local-workspace" --out "$folder/local"
for name in features.csv predictions.csv results.json; do
  cmp "$folder/cluster/$name" "$folder/local/$name"
  echo "$name is the same."
done
