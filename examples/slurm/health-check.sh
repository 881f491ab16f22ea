#!/bin/bash
# Drains this node if one of its GPUs is faulty, hangs or is gone. Any other doubt, such as a busy card, is only logged.
# In slurm.conf:
#
#   HealthCheckProgram=/etc/slurm/health-check.sh
#   HealthCheckInterval=3600
#   HealthCheckNodeState=IDLE
#
# Slurm passes on no environment, so the settings come from health-check.conf beside this file, if there is one. It is
# a shell script that may set the variables below, and export others such as SLURM_CONF or LD_LIBRARY_PATH.
set -euo pipefail

export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
: "${MEMLENS:=memlens}"
: "${MEMLENS_ACCEPT:=}" # an accept file
: "${MEMLENS_LOG:=/var/log/memlens-health.log}"
: "${MEMLENS_GPUS:=0}"      # how many the node should have, to notice one that is not even on the bus
: "${MEMLENS_TIMEOUT:=10}"  # seconds without an answer, after which a GPU counts as hung
: "${MEMLENS_DEADLINE:=54}" # seconds after which the cards so far are judged; Slurm kills this script at 60

settings=${0%.sh}.conf
# shellcheck source=/dev/null
[ ! -e "$settings" ] || . "$settings"

status=0
lines=$(timeout --foreground --kill-after 3 "$MEMLENS_DEADLINE" "$MEMLENS" health --shuffle \
    --timeout "$MEMLENS_TIMEOUT" ${MEMLENS_ACCEPT:+--accept "$MEMLENS_ACCEPT"} 2>&1) || status=$?

reason=$(grep -m 1 '^FAIL ' <<<"$lines" || true)

# If CUDA does not start, the cards cannot be counted, unless its complaint is that there are none.
cards=$(grep -Ec '^(PASS|NO VERDICT) .*, (GPU|MIG)-' <<<"$lines" || true)
if [[ -z $reason && $status == [03] ]] && ((cards < MEMLENS_GPUS)) &&
    [[ $cards != 0 || $lines != *'is unusable'* || $lines == *'finds no device'* ]]; then
    reason="$cards of $MEMLENS_GPUS GPUs were found"
fi

# The log comes last, since a full or stalled disk must not keep a faulty node in service.
entry="${lines:+$lines$'\n'}exit status $status"
trap 'sed "s/^/$(date -u +%FT%TZ) /" <<<"$entry" >>"$MEMLENS_LOG" || true' EXIT

if [ -n "$reason" ]; then
    scontrol update nodename="${SLURMD_NODENAME:-$(hostname -s)}" state=drain reason="memlens: $reason"
elif [[ $status != [03] ]]; then
    exit "$status" # nothing was checked, or not all, which slurmd then logs too
fi
