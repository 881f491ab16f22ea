#!/usr/bin/env bash
# The default preset's transfers between GPUs, on a simulated node of eight.
# shellcheck source=tests/simulated/figures.sh
source "$(dirname "$0")/../simulated/figures.sh"

# transfers STATUS DESCRIPTION DEVICE REGEX
transfers() { expect_exit "$1" simulated "$2" run --rounds 1 --device "$3" --filter "^transfer/$4" -o run.csv --force; }
statuses() { echo "$(count run.csv ',transfer/.*,pass,$') $(count run.csv ',fail,') $(count run.csv ',transfer/.*,skip,')"; }

# Each GPU has a rate of its own, so a figure tells which pair was copied between.
rates=$(for gpu in {0..7}; do printf '%d:peer=%d ' "$gpu" $((100 + 20 * gpu)); done)
for own in 0 5 7; do
    transfers 0 "gpus=8 $rates $own:peer=300" "$own" '.*(from|to)-device='
    expect_equal "$(statuses)" "$((7 * 14)) 0 0"
    for step in {1..7}; do expect_rate run.csv "transfer/.*-device=$step/" $((100 + 20 * ((own + step) % 8))); done
done

# Only copies both ways within a card are of revision 2, so that earlier baselines still judge the others.
transfers 0 gpus=2 0 'memcpy/(both/)?from=device/to=(pinned|pool)/'
expect_equal "$(awk -F, '$9 ~ /^transfer/ && $10 != 1 { print $9, $10 }' run.csv)" \
    'transfer/memcpy/both/from=device/to=pool/size=256MiB 2'

# All GPUs copy at once, so any one's broken link fails the cell for that direction.
for broken in 'broken-from=3 broken-to=-1:device/to=pinned' 'broken-from=-1 broken-to=7:pinned/to=device'; do
    transfers 1 "gpus=8 ${broken%:*}" 6 memcpy/all/
    expect_equal "$(statuses)" '1 1 0'
    expect_match run.csv "from=${broken#*:}.*,fail,"
done

to_pools='memcpy/(both/)?from=device/to=pool/to-device='
transfers 1 'gpus=8 broken-from=6 broken-to=1' 6 "$to_pools"
expect_equal "$(statuses) $(count run.csv 'to-device=3/.*,fail,')" '12 2 0 2'
# From the other end, the broken copy is the one beside the timed one.
transfers 1 'gpus=8 broken-from=6 broken-to=1' 1 "$to_pools"
expect_equal "$(statuses) $(count run.csv '/both/.*to-device=5/.*,fail,')" '13 1 0 1'

# A timed copy waits for the one beside it, but not for a thread that has given up.
transfers 3 'gpus=2 1:fault=sleep-fails' 0 memcpy/all/
expect_equal "$(count run.csv ',transfer/.*,error,.*a copy beside the timed one')" 2

transfers 0 'gpus=4 2:peers=0' 3 "$to_pools"
expect_equal "$(statuses)" '4 0 10'
