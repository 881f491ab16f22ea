#!/usr/bin/env bash
# Two GPUs that reach pageable memory over a coherent link meet every need, so the rest of the default preset runs.
# shellcheck source=tests/simulated/figures.sh
source "$(dirname "$0")/figures.sh"

expect_exit 0 simulated 'gpus=2 ats=1 peer=300 kernel-read=400' run --device 1 --rounds 1 -o run.csv \
    --filter 'peer|pageable|other-device|-device=1|^(abi|classify|managed)/'
expect_no_match run.csv ',(warn|fail|error),|,skip,.*(only one GPU|no ATS|no native atomics)'
expect_rate run.csv 'bandwidth/read/agent=gpu/memory=peer/' 300
expect_rate run.csv 'bandwidth/read/agent=gpu/memory=pageable/' 400
expect_match run.csv ',fact/coherent_link_rate,.*,447,'
