#!/usr/bin/env bash
# Runs memlens once on every GPU of the allocation, then names the odd cards or, given a baseline, what got worse.
#
#   sbatch --nodes=16 memlens.sbatch before          one file a GPU in before/, then `memlens fleet`
#   sbatch --nodes=16 memlens.sbatch after before    the same in after/, then `memlens compare before after`
#
# The folders must be on a file system that all nodes share. The job's exit status is that of fleet or compare.
# MEMLENS names the program, and MEMLENS_RUN_OPTIONS replaces the options of `memlens run`.
#
#SBATCH --job-name=memlens
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-task=1
#SBATCH --exclusive
#SBATCH --time=30
set -euo pipefail

folder=${1:?usage: sbatch memlens.sbatch FOLDER [BASELINE-FOLDER]}
baseline=${2:-}
memlens=${MEMLENS:-memlens}
read -ra options <<<"${MEMLENS_RUN_OPTIONS:---require-gpu}"

# Old files would be pooled with the new ones as repeats, and would hide a card that is gone.
mkdir "$folder"

# One task's failed check must not end the others: it is in that task's file, for the verdict below.
srun --kill-on-bad-exit=0 --wait=0 "$memlens" run "${options[@]}" -o "$folder/%h-%u-%r.csv" || true

status=0
if [ -n "$baseline" ]; then
    "$memlens" compare "$baseline" "$folder" || status=$?
else
    "$memlens" fleet "$folder" || status=$?
fi

# A task whose GPU is unusable writes no file, and fleet cannot miss what it never saw.
written=$(find "$folder" -name '*.csv' | wc -l)
# Some versions of Slurm do not set SLURM_NTASKS for --ntasks-per-node.
tasks=${SLURM_NTASKS:-$(srun echo | wc -l || true)}
if [ "$written" -lt "$tasks" ] || [ "$tasks" = 0 ]; then
    echo "only $written of $tasks tasks wrote results; their messages are above" >&2
    [ "$status" = 1 ] || status=3
fi
exit "$status"
