#!/usr/bin/env bash
# What other tests rely on: a seed fixes the figures, and a wrong description is refused.
# shellcheck source=tests/simulated/figures.sh
source "$(dirname "$0")/figures.sh"

figures() { simulated "$1" run --filter '^transfer/memcpy/(both/)?from=pinned/to=device/' | grep ,measurement, | cut -d, -f3-; }
figures 'seed=5 bursts=0.3' >first
expect_equal "$(figures 'seed=5 bursts=0.3')" "$(<first)"
[[ $(figures 'seed=6 bursts=0.3') != "$(<first)" ]] || fail "another seed gives the same figures"

for wrong in gpus=17 colour=red dram=fast 2:seed=1 16:dram=1; do
    expect_exit 2 simulated "$wrong" info
    expect_match err "'$wrong'"
done

CUDA_VISIBLE_DEVICES=3,1 expect_exit 0 simulated 'gpus=4 3:lanes=4' info
expect_equal "$(grep -E '^(gpu_count|pci_link|gpus_on_bus) ' out | tr -s ' ' | paste -sd,)" \
    'gpu_count 2,pci_link gen5 x4,gpus_on_bus 4'

expect_exit 3 simulated fault=falls-off run --case bandwidth/read/agent=gpu/memory=device/hint=none/size=2GiB
expect_match out ',fact/gpu_state,.*,lost,'

# The phased copy is for one generation, in whichever benchmark it is asked for.
expect_exit 77 simulated capability=80 run --kernel phased-copy
expect_equal "$(grep -c '/phased-copy/.*,skip,' out)" 3
