#!/usr/bin/env bash
# `run` records no figure that physics forbids.
# shellcheck source=tests/script.sh
. "$(dirname "$0")/../script.sh"

# refused NODE CAUSE SELECTION...: the sound node passes, and this one gets an error and no figure.
refused() {
    expect_exit 0 simulated '' run "${@:3}"
    expect_match out ',bandwidth,GB/s,.*,pass,$'
    expect_exit 3 simulated "$1" run "${@:3}"
    expect_match out ",result,.*,error,\"impossible bandwidth: [0-9]+ GB/s, where the $2\"$"
    expect_no_match out ',measurement,.*,pass,'
}
on_gpu=(--agent gpu --hint none)

refused dram=3800 'pin rate allows 3524' "${on_gpu[@]}" --kernel write --memory device --size 2GiB
refused dram=5000 'pin rate allows 3831' "${on_gpu[@]}" --kernel read --memory device --size 16L2
refused dram=4000 'pin rate allows 3524' "${on_gpu[@]}" --kernel read --memory compressible --size 2GiB
refused dram-copy=6000 'pin rate allows [0-9]+' --from device --to device --method memcpy --size 1GiB
refused copy-in=70 'link allows 63' --from pinned --to device --method memcpy --size 64MiB
refused kernel-read=70 'link allows 63' --agent gpu --hint streaming --kernel read --memory pinned --size 64MiB

# Compressed data, a coherent link and arrays that fit in L2 are faster by right.
expect_exit 0 simulated dram=4000 run "${on_gpu[@]}" --kernel read --memory compressible --data uniform --size 2GiB
expect_exit 0 simulated 'ats=1 copy-in=400' run --from pinned --to device --method memcpy --size 64MiB
expect_exit 0 simulated l2=9000 run "${on_gpu[@]}" --kernel read --memory device --size 16MiB
