#!/usr/bin/env bash
# Drains this node if one of its GPUs is not healthy. In slurm.conf:
#
#   HealthCheckProgram=/etc/slurm/health-check.sh
#   HealthCheckInterval=3600
#   HealthCheckNodeState=IDLE
#
# Slurm ends the program after 60 s, and a card takes 3 or 4. MEMLENS names the program, MEMLENS_ACCEPT an accept file,
# and MEMLENS_LOG a file that gets each card's line.
set -euo pipefail

status=0
lines=$("${MEMLENS:-memlens}" health ${MEMLENS_ACCEPT:+--accept "$MEMLENS_ACCEPT"}) || status=$?
[ -z "${MEMLENS_LOG:-}" ] || printf '%s\n' "$lines" >>"$MEMLENS_LOG"

# The worst card comes first. A node that gives no verdict is drained too: an unusable GPU is one of the causes.
if [ "$status" != 0 ]; then
    reason=${lines%%$'\n'*}
    scontrol update nodename="${SLURMD_NODENAME:-$(hostname -s)}" state=drain reason="memlens: ${reason:-exit $status}"
fi
