# Two tasks under Open MPI take their own files, and turns.
# shellcheck shell=bash source=tests/compare/tasks.sh
. "$(dirname "$0")/tasks.sh"

[[ $(mpirun --version 2>/dev/null) == *"Open MPI"* ]] || skip "Open MPI is not installed"
export TMPDIR=$scratch OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
expect_turns mpirun -n 2 --host localhost:2 --oversubscribe --bind-to none --mca oob_tcp_if_include lo
