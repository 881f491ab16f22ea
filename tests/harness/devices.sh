#!/usr/bin/env bash
# Usage: devices.sh PROGRAM, which sees a made-up node. --device all and health visit every GPU.
# shellcheck source=tests/harness/rows.sh
source "$(dirname "$0")/rows.sh"
MEMLENS=$1
export MEMLENS_LOCK_DIR=$scratch
uuids() { awk -F, '$9 == "fact/complete" { print $6 }' "$@" | xargs; }

expect_exit 0 memlens run --device all -o '%u.csv' --junit all.xml --benchmark-json '%u.json'
expect_equal "$(uuids GPU-0.csv), $(uuids GPU-2.csv)" 'GPU-0, GPU-2'
expect_whole_run GPU-1.csv
expect_match GPU-1.csv ',fact/device,.*,1,'
expect_equal "$(count all.xml '^<testsuite .* tests="2"') $(count all.xml '</testsuites>')" '3 1'
expect_exit 2 memlens run --device all -o '%u.csv'
expect_exit 2 memlens run --device all -o new.csv --benchmark-json new.json
expect_match err 'needs %u'
[ ! -e new.csv ] || fail "a refused run left a file"

WEARING=1 expect_exit 0 memlens run --device all -o all.csv
expect_equal "$(uuids all.csv) $(count all.csv ^schema)" 'GPU-0 GPU-1 GPU-2 1'
expect_whole_run all.csv
expect_equal "$(awk -F, '$9 ~ /^fact.ecc_corrected(_change)?$/ { print $23 }' all.csv | xargs)" '40 0 40 7 40 0'

UNUSABLE=0 expect_exit 3 memlens run --device all --filter '^fact/'
expect_equal "$(uuids out)" 'GPU-1 GPU-2'
expect_match err 'fell off the bus'

# These GPUs measure nothing, so the best that they can get is no verdict.
WEARING=2 UNUSABLE=1 expect_exit 3 memlens health -o health.csv
expect_equal "$(wc -l <out)" 3
expect_match out '^NO VERDICT .*device 2, 0000:20:00.0 .*corrected ECC errors, during the run: 7'
expect_match out '^NO VERDICT .*GPU-1.*fell off the bus'
expect_equal "$(uuids health.csv)" 'GPU-0 GPU-1 GPU-2'
expect_exit 3 memlens health --device 1
expect_equal "$(wc -l <out)" 1
expect_exit 2 memlens health --device 3
expect_exit 2 memlens health -o health.csv
expect_exit 2 memlens health -o -
expect_exit 2 memlens health health.csv --device 0
expect_exit 2 memlens info --device all

# A task takes the GPU of its local rank, whichever launcher started it inside a Slurm job.
for names in 'OMPI_COMM_WORLD_RANK OMPI_COMM_WORLD_LOCAL_RANK' 'PALS_RANKID PALS_LOCAL_RANKID' 'PMI_RANK PMI_LOCAL_RANK' \
    'FLUX_TASK_RANK FLUX_TASK_LOCAL_ID'; do
    expect_exit 0 env SLURM_PROCID=0 SLURM_LOCALID=0 "${names% *}=10" "${names#* }=2" "${emulator[@]}" "$MEMLENS" run -o 'ranks/%r-%u.csv'
    expect_equal "$(ls ranks)" 10-GPU-2.csv
    rm -r ranks
done
