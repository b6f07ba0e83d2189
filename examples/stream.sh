#!/usr/bin/env bash
# Raises alerts on payments as they arrive, through a stop and a restart.
# Usage: stream.sh [FOLDER]
set -euo pipefail
mkdir -p "${1:-stream}"
cd "${1:-stream}"

graphad generate transactions --rows 30000 --seed 1 -o history
graphad generate transactions --rows 30000 --seed 2 -o live
graphad fit history/payments.csv --model model.gad

# A stand-in for a feed that can be replayed: the payments in order of time.
(head -1 live/payments.csv; tail -n +2 live/payments.csv | sort -t, -k4) > feed.csv

watch_payments() {
  graphad stream --model model.gad --checkpoint state.gad --resume >> alerts.csv
}
rm -f state.gad alerts.csv
head -20000 feed.csv | watch_payments  # The feed breaks off.
watch_payments < feed.csv              # It is replayed, and the stream goes on where it was.
tail -5 alerts.csv
