# The CTest gate and the comparing steps of the CI examples, on real runs of one CPU cell.
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"

[ ${#emulator[@]} = 0 ] || skip "emulated timings are never compared"
unset MEMLENS_BASELINE MEMLENS_ACCEPT
export TMPDIR=$scratch MEMLENS_LOCK_DIR=$scratch
export MEMLENS_RUN_OPTIONS='--agent cpu --kernel read --memory pageable --hint none --size 1MiB --threads 1'
read -ra options <<<"$MEMLENS_RUN_OPTIONS"
gate() { bash "$source_root/cmake/ctest/baseline-gate.sh" "$MEMLENS" "$@"; }

expect_exit 77 gate
MEMLENS_BASELINE=absent.csv expect_exit 2 gate
expect_match err 'cannot open absent.csv'

expect_exit 0 memlens run "${options[@]}" -o first.csv
slowed first.csv >old.csv
MEMLENS_BASELINE=old.csv expect_exit 0 gate
expect_match out '^PASS'
MEMLENS_BASELINE=old.csv expect_exit 2 gate --no-such-option
expect_equal "$(find . -name 'memlens-gate.*')" ''

# A baseline in which one fact was a passing check, which the new run lacks.
sed 's|,fact/os,1,fact,|,abi/gone,1,check,|' old.csv >richer.csv
MEMLENS_BASELINE=richer.csv expect_exit 1 gate
expect_match out 'FAIL missing .*abi/gone'
[ -s "$(sed -n 's/^the new run is kept in //p' out)" ] || fail "the failing run was not kept"
echo 'abi/gone,*,missing,retired' >accept.csv
MEMLENS_BASELINE=richer.csv MEMLENS_ACCEPT=accept.csv expect_exit 0 gate

mkdir memlens
cp richer.csv memlens/baseline.csv
cp old.csv new.csv
step=$(sed -n '/memlens compare/,/STEP_SUMMARY/p' "$source_root/examples/ci/gpu-gate.yml")
compare_step() { PATH=${MEMLENS%/*}:$PATH GITHUB_STEP_SUMMARY=summary.md bash -eo pipefail -c "$step"; }
touch memlens/accept.csv
expect_exit 1 compare_step
expect_match summary.md '^### FAIL'
cp accept.csv memlens/accept.csv
expect_exit 0 compare_step

gitlab_step() { PATH=${MEMLENS%/*}:$PATH bash -e <(sed -n 's/^ *- \(memlens compare\)/\1/p' "$source_root/examples/ci/gitlab-gate.yml"); }
expect_exit 0 gitlab_step
: >memlens/accept.csv
expect_exit 1 gitlab_step
expect_match gate.xml '<failure message="drain .*missing in abi'
