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

# Another process spares a new one the GPUs' set-up. That is no part of the figure.
expect_exit 0 simulated other-processes=1 run --call init -o beside.csv
expect_exit 0 simulated '' run --call init -o alone.csv
usual_start=',allocation/init,.*,ns,lower,1\.[23][0-9]*e\+07,'
expect_match alone.csv "$usual_start"
expect_match beside.csv "$usual_start.*shared-gpu"
expect_exit 0 simulated init-us=26000 run --call init -o slow.csv
expect_exit 1 memlens compare alone.csv slow.csv
# The process that lent an earlier case its memory has started already, so it is not the one that is timed.
expect_exit 0 simulated '' run --filter '^(allocation/init|transfer/memcpy/.*=ipc/size=64MiB)' -o lent.csv
expect_match lent.csv "$usual_start"

# Beside another process, neither the context's size nor a loss of free memory is known to be the run's own.
expect_exit 3 simulated 'other-processes=1 fault=early-leak' run --case allocation/leak/new-process -o shared.csv
expect_match shared.csv ',fact/context_bytes,.*,skip,'

# The report names that loss, and does not count its check as a kind of memory.
leaks=(--case allocation/leak/new-process --case allocation/leak/memory=pool)
expect_exit 0 simulated fault=early-leak run "${leaks[@]}" -o leak.csv
expect_exit 0 memlens report leak.csv -o leak.html
expect_match leak.html 'stays taken after these kinds are freed: device memory in a new process'
expect_match leak.html 'no leak in 1 kind of memory'

# It tells the two pools apart, and every axis that a flag chooses is a column of an export.
expect_exit 0 memlens run --call reuse --memory pool --size 2MiB --pool own,default --rounds 1 -o pools.csv
expect_exit 0 memlens report pools.csv -o pools.html
expect_equal "$(grep -o 'pool has kept[^<]*' pools.html | sort | paste -sd'|')" 'pool has kept|pool has kept, in the default pool'
expect_exit 0 memlens show pools.csv --format csv
expect_equal "$(memlens list --help | grep -oP '^  --\K[a-z0-9-]+' | grep -vxFf <(head -n 1 out | tr , '\n') | xargs)" 'claims preset filter'

expect_exit 0 simulated gpus=2 run --case multicast/store
expect_exit 77 simulated 'gpus=2 nvswitch=0' run --case multicast/store
expect_exit 1 simulated 'gpus=2 fault=multicast-refused' run --case multicast/store
expect_match out 'cuMulticastCreate: CUDA_ERROR_SYSTEM_NOT_READY'
