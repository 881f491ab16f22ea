#!/usr/bin/env bash
# The default preset on one GPU gives the figures that were described, and each verdict is the right one.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/simulated/figures.sh
source "$here/figures.sh"
need jq

node='dram=3000 dram-copy=2800 copy-in=55 copy-out=52 kernel-read=50 kernel-write=48 cpu=10 migration=40'
expect_exit 0 simulated "$node" run -o old.csv
expect_equal "$(tail -n +2 old.csv | cut -d, -f5 | sort -u)" simulated
expect_equal "$(tail -n +2 old.csv | cut -d, -f9 | grep -v ^fact/ | sort -u)" "$(memlens list | grep -v ^fact/ | sort)"
expect_no_match old.csv ',(warn|fail|error),'

expect_rate old.csv 'bandwidth/(read|write|copy|triad)/agent=gpu/memory=(device|pool|vmm)/.*size=(512MiB|2GiB)' 3000
expect_rate old.csv 'bandwidth/memcpy/agent=gpu/memory=device/.*size=2GiB' 2800
expect_rate old.csv 'bandwidth/read/agent=gpu/memory=pinned/.*size=64MiB' 50
expect_rate old.csv 'bandwidth/write/agent=gpu/memory=pinned/.*size=64MiB' 48
expect_rate old.csv 'transfer/memcpy/from=pinned/to=device/size=64MiB' 55
expect_rate old.csv 'transfer/memcpy/from=device/to=pinned/size=64MiB' 52
expect_rate old.csv 'bandwidth/(read|copy)/agent=cpu/memory=pageable/.*threads=1$' 10
expect_rate old.csv 'migration/gpu-faults/memory=managed/advice=none/' 8

# A case skips for want of a cache if it is listed, and otherwise only for what one such GPU, or the toolkit, lacks.
no_cache=',skip,"?hits cannot be told from misses'
expect_equal "$(grep -E ",result,.*$no_cache" old.csv | cut -d, -f9 | sort)" \
    "$(memlens list | grep -Ef <(grep '^[^#]' "$here/skips.txt") | sort)"
grep ,skip, old.csv | grep -Ev ",fact/|$no_cache" >skipped
lacks='only one GPU|no ATS or HMM|no native atomics|memory that CUDA knows|need CUDA 13|for CUDA 12\.8|known defect'
expect_equal "$(grep -Ev ",skip,.*($lacks)" skipped || true)" ''

expect_exit 0 memlens health old.csv --format json
expect_json '[.cards[] | [.verdict, .action]]' '[["pass","none"]]'

expect_exit 0 simulated "$node seed=2 driver=590.1" run -o new.csv
expect_exit 0 memlens compare old.csv new.csv

# The next driver copies a fifth more slowly to the GPU, and in no other way.
links=(--filter '^transfer/memcpy/from=(pinned/to=device|device/to=pinned)/size=64MiB')
expect_exit 0 simulated "$node seed=3 driver=590.2 copy-in=44" run "${links[@]}" -o slow.csv
expect_exit 1 memlens compare old.csv slow.csv "${links[@]}" --format json
expect_json '[.cards[].causes[] | select(.weight == "fail") | [.blame, (.change / 5 | round * 5), .worst_case]]' \
    '[["software",-20,"transfer/memcpy/from=pinned/to=device/size=64MiB/from-node=near"]]'

need gnuplot
expect_exit 0 memlens report old.csv new.csv -o upgrade.html
expect_match upgrade.html 'PASS'
expect_match upgrade.html '580\.1\.1.*590\.1'
