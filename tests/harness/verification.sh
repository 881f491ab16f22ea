#!/usr/bin/env bash
# Usage: verification.sh cpu|gpu PROGRAM, where the program's kernels skip their last element.
# The real kernels pass at awkward sizes, and the short ones never give a figure.
# shellcheck source=tests/harness/rows.sh
source "$(dirname "$0")/rows.sh"
short=$2

# both SELECTION...
both() {
    local cells
    cells=$(memlens list "$@" | wc -l)
    expect_exit 0 memlens run "$@"
    expect_equal "$(count out ',measurement,.*,bandwidth,GB/s,.*,pass,$')" "$cells"
    expect_exit 1 built "$short" run "$@"
    expect_equal "$(count out ',measurement,.*,result,,,,,,,,[a-z -]*,fail,"?wrong output')" "$cells"
    expect_no_match out ',bandwidth,GB/s,'
}

if [ "$1" = cpu ]; then
    both --agent cpu --memory pageable --kernel read,write,copy,memcpy,memset --hint none,streaming --threads 1,all \
        --size 1021,65536,100003
else
    need_gpu
    kernels=read,write,copy,scale,add,triad,dot,gather,stage,memcpy,memset
    both --filter ^bandwidth --agent gpu --memory device --kernel $kernels --size 13,16384,1000003,100000002
    both --filter ^bandwidth --agent gpu --memory shared,pinned --kernel $kernels --size 4099
    both --filter '^persistence/(alternate|mixed|gather|compete|histogram)/' --memory device --hint persisting \
        --route associate,async --size 1000000
    both --filter ^bandwidth --agent gpu --memory device --kernel read,copy,dot --hint streaming --route async,operator \
        --size 13,1000003
    if memlens run --kernel phased-copy --size 1MiB >out 2>err; then # a Hopper, which has bulk copies too
        both --filter ^bandwidth --agent gpu --memory device,pinned --kernel read,write,triad --hint none,persisting \
            --route bulk,bulk-tensor --size 13,4099,1000003
        both --filter ^bandwidth --agent gpu --memory device --kernel phased-copy --size 13,32768,100000002
        both --filter ^bandwidth --agent gpu --memory device --kernel phased-copy --side near,far --size 32768,100000002
        both --filter '^persistence/(alternate|mixed|gather|compete)/' --memory device --hint persisting \
            --route bulk,bulk-tensor --size 1000000
    fi
    expect_exit 77 memlens run --filter ^bandwidth --agent gpu --memory device,vmm,pinned --size 1TiB
    expect_equal "$(count out ',bandwidth/.*,skip,"?this machine is too small for')" 3
    # Beyond 2^32 bytes, where the GPU has the room.
    memlens run --filter ^bandwidth --agent gpu --kernel write,gather --size 4500000007 >out 2>err || [ $? = 77 ] ||
        fail "a size above 4 GiB does not verify"
fi
