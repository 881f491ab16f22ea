#!/usr/bin/env bash
# Cases about the driver's own paths, on simulated machines.
# shellcheck source=tests/simulated/figures.sh
source "$(dirname "$0")/../simulated/figures.sh"

# one_case STATUS DESCRIPTION ID
one_case() { expect_exit "$1" simulated "$2" run --rounds 1 --case "$3"; }
passed() { count out ',copy/.*,pass,$'; }

# A kind that is refused costs only its pairs, and the run its verdict.
one_case 0 gpus=2 copy/small/memory=device
pairs=$(passed)
one_case 3 'gpus=2 fault=no-combining' copy/small/memory=device
expect_equal "$(passed)" $((pairs - 1))
expect_match out ',device to write-combined,.*,denied,skip,'
one_case 3 'gpus=2 fault=no-combining' copy/small/memory=peer
expect_equal "$(passed) $(count out 'write-combined[a-z ]*,.*,denied,skip,')" "$((2 * (pairs - 1))) 2"
one_case 3 'gpus=2 fault=no-combining' copy/small/memory=write-combined
expect_equal "$(count out ',copy/') $(count out ',copy/.*,skip,')" '1 1'

# Pools and mappings must be opened to a peer first, or the node refuses the copy.
one_case 0 gpus=2 copy/small/memory=peer
expect_equal "$(count out 'vmm[a-z ]*,.*,pass,$') $(count out 'host-pool[a-z ]*,.*,pass,$')" '4 2'
one_case 0 'gpus=8 peer=200' transfer/memcpy/from=vmm/to=device/to-device=2/size=64MiB
expect_rate out transfer/ 200
one_case 0 'gpus=8 peer=200' transfer/memcpy/from=peer/to=pool/size=64MiB
expect_rate out transfer/ 200

one_case 0 gpus=2 allocation/leak/memory=peer
expect_match out ',device memory,.*,pass,$'
one_case 0 'gpus=2 fault=device-leak' allocation/leak/memory=peer
expect_match out ',device memory,.*,warn,'

# Pages that do not move get no rate.
while read -r status node move advice; do
    one_case "$status" "$node" "migration/$move/memory=managed/advice=$advice/size=16MiB"
done <<END
77 integrated=1 cpu-faults none
77 ats=1 cpu-faults prefer-device
0 ats=1 cpu-faults none
0 ats=1 prefetch-to-cpu prefer-device
0 ats=0 cpu-faults prefer-device
END
