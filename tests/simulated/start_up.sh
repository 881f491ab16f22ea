#!/usr/bin/env bash
# What a run says of a driver's start, and of multicast.
# shellcheck source=tests/simulated/figures.sh
source "$(dirname "$0")/figures.sh"
need jq

start=(--filter '^(order/first-launch|allocation/init)')
expect_exit 0 simulated 'context-mib=500 taken-gib=2' run "${start[@]}" -o old.csv
expect_match old.csv ",fact/context_bytes,.*,$((500 << 20)),"
expect_match old.csv ',fact/module_loading,.*,lazy,'
expect_match old.csv ',order/first-launch,.*,yes,'

expect_exit 0 simulated 'context-mib=600 lazy-loading=0 driver=590.1' run "${start[@]}" -o eager.csv
expect_match eager.csv ',fact/module_loading,.*,eager,'
expect_match eager.csv ',order/first-launch,.*,no,'
expect_exit 0 memlens compare old.csv eager.csv

expect_exit 0 simulated 'context-mib=1524 driver=590.1' run "${start[@]}" -o large.csv
expect_exit 1 memlens compare old.csv large.csv --format json
expect_json '[.cards[].causes[] | select(.weight == "fail") | .blame]' '["software"]'

# Beside another process, neither the context's size nor a loss of free memory is known to be the run's own.
expect_exit 3 simulated 'other-processes=1 fault=early-leak' run --case allocation/leak/new-process -o shared.csv
expect_match shared.csv ',fact/context_bytes,.*,skip,'

expect_exit 0 simulated gpus=2 run --case multicast/store
expect_exit 77 simulated 'gpus=2 nvswitch=0' run --case multicast/store
expect_exit 1 simulated 'gpus=2 fault=multicast-refused' run --case multicast/store
expect_match out 'cuMulticastCreate: CUDA_ERROR_SYSTEM_NOT_READY'
