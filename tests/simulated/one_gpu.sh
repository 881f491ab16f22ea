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
# The thread that keeps the reverse copy going is always late here, as on a busy host. The two must still share the card.
expect_rate old.csv 'transfer/memcpy/both/from=device/to=(device|pool|vmm)/' 700
expect_rate old.csv 'transfer/kernel/both/from=device/to=(device|pool|vmm)/' 750
expect_rate old.csv 'bandwidth/(read|copy)/agent=cpu/memory=pageable/.*threads=1$' 10
expect_rate old.csv 'migration/gpu-faults/memory=managed/advice=none/' 8

# The listed cases skip for want of a cache. Any other skip is for what one such GPU, or the toolkit, lacks.
memlens list | grep -Ef <(grep '^[^#]' "$here/skips.txt") >listed
grep ,skip, old.csv | grep -v ,fact/ >skipped
expect_equal "$(grep ,result, skipped | cut -d, -f9 | grep -cFxf listed)" "$(wc -l <listed)"
lacks='only one GPU|no ATS or HMM|no native atomics|memory that CUDA knows|(needs?|for) CUDA 1[23]|known defect'
lacks+='|before CCCL|this toolkit garbles|found no nvlink'
expect_equal "$(grep -Fvf listed skipped | grep -Ev ",skip,.*($lacks)|,[a-z_ ]*resident[a-z_ ]*,.*hits cannot be told")" ''

expect_exit 1 simulated fault=stuck-bit run --case integrity/pattern
expect_exit 0 simulated '' run --case integrity/pattern

expect_exit 0 memlens health old.csv --format json
expect_json '[.cards[] | [.verdict, .action]]' '[["pass","none"]]'

expect_exit 0 simulated "$node seed=2 driver=590.1" run -o new.csv
expect_exit 0 memlens compare old.csv new.csv

# The next driver copies 40% more slowly to the GPU, and in no other way.
links=(--filter '^transfer/memcpy/from=(pinned/to=device|device/to=pinned)/size=64MiB')
expect_exit 0 simulated "$node seed=3 driver=590.2 copy-in=33" run "${links[@]}" -o slow.csv
expect_exit 1 memlens compare old.csv slow.csv "${links[@]}" --format json
expect_json '[.cards[].causes[] | select(.weight == "fail") | [.blame, (.change / 5 | round * 5), .worst_case]]' \
    '[["software",-40,"transfer/memcpy/from=pinned/to=device/size=64MiB/from-node=near"]]'

need gnuplot
expect_exit 0 memlens report old.csv new.csv -o upgrade.html
expect_match upgrade.html 'PASS'
expect_match upgrade.html '580\.1\.1.*590\.1'
