#!/usr/bin/env bash
# Usage: neighbours.sh PROGRAM, which sees a made-up node. A worker is on another GPU only while other runs wait.
# shellcheck source=tests/harness/rows.sh
source "$(dirname "$0")/rows.sh"
MEMLENS=$1
export MEMLENS_LOCK_DIR=$scratch

expect_exit 0 memlens run
expect_equal "$(xargs <events)" 'arrives:alone leaves:alone home:together home:alone arrives:alone stays:alone leaves:alone'
