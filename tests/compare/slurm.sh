# srun and the example batch script, on a one-node Slurm cluster of this test's own. It lives in private network and
# process namespaces, so nothing can reach it and its daemons end with the test.
# shellcheck shell=bash source=tests/compare/tasks.sh
. "$(dirname "$0")/tasks.sh"
PATH=$PATH:/usr/sbin

if [[ $$ != 1 || ${1:-} != isolated ]]; then
    for program in slurmctld slurmd srun sbatch munged mungekey ip; do
        command -v $program >/dev/null || skip "$program is not installed"
    done
    isolate=(unshare --net --uts --pid --fork --kill-child --mount-proc)
    if ((EUID != 0)) || ! "${isolate[@]}" true 2>/dev/null; then
        skip "a private cluster takes root and the right to make namespaces"
    fi
    TMPDIR=$scratch "${isolate[@]}" bash "$source_root/tests/compare/slurm.sh" isolated
    exit
fi
# Slurm's step daemons are no jobs of this shell, and stop writing only when the namespace ends. So the shell outside
# it removes the files.
trap - EXIT

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with only 127.0.0.1, the resolver tells Slurm that there is no IPv4
mkdir state spool
chmod 755 .
unset "${!SLURM_@}" "${!SBATCH_@}"
export SLURM_CONF=$scratch/slurm.conf
cat >slurm.conf <<END
ClusterName=memlens
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
END

mungekey --create --keyfile munge.key
munged --foreground --force --key-file "$scratch/munge.key" --socket "$scratch/munge.socket" \
    --pid-file "$scratch/munge.pid" --seed-file "$scratch/munge.seed" >>err 2>&1 &
await munged test -S munge.socket
slurmctld -D >>err 2>&1 &
slurmd -D >>err 2>&1 &
node_is_idle() { [ "$(sinfo --noheader --format %t)" = idle ]; }
await "the node" node_is_idle

expect_turns srun --ntasks 2

# This cluster has no GPU to ask for.
grep -v '^#SBATCH --gpus' "$source_root/examples/slurm/memlens.sbatch" >job.sbatch
job() { MEMLENS_RUN_OPTIONS=${cpu_cells[*]} sbatch --wait --ntasks-per-node 2 --output job.log job.sbatch "$@"; }

expect_exit 3 job before
expect_match job.log 'too few like cards'
expect_equal "$(find before -name 'localhost-*-[01].csv' | wc -l)" 2
slowed before/*-0.csv >baseline.csv
expect_exit 0 job after baseline.csv
expect_match job.log 'Runs: 1 old, 2 new'
# As on the versions of Slurm that do not set the number of tasks.
sed -i 's/^set -euo pipefail$/&; unset SLURM_NTASKS/' job.sbatch
expect_exit 0 job later baseline.csv

# The health check leaves a sound node alone, and drains one that has lost its GPU.
printf '#!/bin/sh\nexec "%s" health "%s"\n' "$MEMLENS" "$source_root/results" >sound
chmod +x sound
export SLURMD_NODENAME=localhost
MEMLENS=$PWD/sound expect_exit 0 "$source_root/examples/slurm/health-check.sh"
expect_equal "$(sinfo --noheader --list-reasons)" ''
CUDA_VISIBLE_DEVICES='' expect_exit 0 "$source_root/examples/slurm/health-check.sh"
sinfo --noheader --list-reasons --format %E >reasons
expect_match reasons '^memlens: NO VERDICT .*no GPU'
