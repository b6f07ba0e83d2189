#!/usr/bin/env bash
# Learns from one month whose cases are known, then scores each later month with that model.
# Usage: monthly.sh [FOLDER]
set -euo pipefail
folder=${1:-monthly}

# Stand-ins for your own exports.
graphad generate transactions --rows 30000 --seed 1 -o "$folder/january"
graphad generate transactions --rows 30000 --seed 2 -o "$folder/february"
graphad generate transactions --rows 30000 --seed 3 -o "$folder/march"

graphad fit "$folder/january/payments.csv" --labels "$folder/january/labels.csv" \
  --model "$folder/model.gad"

for month in february march; do
  graphad score "$folder/$month/payments.csv" --model "$folder/model.gad" --top 100 \
    -o "$folder/$month/alerts.csv" --summary "$folder/$month/summary.json"
done
