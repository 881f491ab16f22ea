# srun and the example scripts, on a one-node Slurm cluster of this test's own. It lives in private network and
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
slurmd=$!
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

# slurmd starts the health check when it starts itself, as it would every hour.
drained_for() { sinfo --noheader --list-reasons --format %E | grep -Eq -- "$1"; }

describe_node() {
    cat >health-check.conf <<END
MEMLENS=$MEMLENS_SIMULATED MEMLENS_LOG=$scratch/health.log
export SLURM_CONF=$SLURM_CONF MEMLENS_LOCK_DIR=$scratch MEMLENS_SIMULATE='$1'
${2:-}
END
    : >health.log
}
cp "$source_root/examples/slurm/health-check.sh" .
describe_node 'gpus=2 1:lost=1'
kill "$slurmd"
wait "$slurmd" || true
printf '%s\n' "HealthCheckProgram=$scratch/health-check.sh" HealthCheckInterval=3600 >>slurm.conf
slurmd -D >>err 2>&1 &
await "slurmd's health check" grep -q ' exit status 1' health.log
await "the drain" drained_for '^memlens: FAIL .*gpus_missing: 1'
scontrol update nodename=localhost state=resume

# check STATUS NODE [SETTINGS]
check() {
    describe_node "${@:2}"
    expect_exit "$1" env -i SLURMD_NODENAME=localhost ./health-check.sh
    sinfo --noheader --list-reasons --format %E >reasons
    [ ! -s reasons ] || scontrol update nodename=localhost state=resume
}
expect_in_service() {
    expect_equal "$(cat reasons)" ''
    expect_match health.log "$1"
}

check 0 gpus=8 MEMLENS_GPUS=8
expect_in_service 'exit status 0'
expect_equal "$(grep -c ' PASS ' health.log)" 8
check 0 'other-processes=1 taken-gib=30' MEMLENS_GPUS=1
expect_in_service 'NO VERDICT .*30.0 GiB .*process 4001'
check 0 closed=1 MEMLENS_GPUS=1
expect_in_service 'NO VERDICT .*unusable'
check 127 '' MEMLENS=/nowhere
expect_in_service 'exit status 127'
check 124 fault=hang 'MEMLENS_DEADLINE=1 MEMLENS_TIMEOUT=100'
expect_in_service 'exit status 124'

check 0 fault=hang MEMLENS_TIMEOUT=2
expect_match reasons '^memlens: FAIL .*gpu_state: hung'
# The second card outlasts the deadline, and the first is judged all the same. A log that cannot be written is no bar.
check 0 'gpus=2 0:remap-failed=1 1:fault=hang-at-start' 'MEMLENS_DEADLINE=6 MEMLENS_TIMEOUT=100 MEMLENS_LOG=/dev/full'
expect_match reasons '^memlens: FAIL .*device 0.*row_remap: failed'
check 0 '' MEMLENS_GPUS=2
expect_match reasons '^memlens: 1 of 2 GPUs were found'
check 0 '' "MEMLENS_GPUS=1; export CUDA_VISIBLE_DEVICES=''"
expect_match reasons '^memlens: 0 of 1 GPUs were found'
