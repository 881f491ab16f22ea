# The CTest gate and the commands of the CI examples, on the simulated node.
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"

unset MEMLENS_BASELINE MEMLENS_ACCEPT
export TMPDIR=$scratch MEMLENS_RUN_OPTIONS='--case transfer/memcpy/from=pinned/to=device/size=64MiB/from-node=near'
mkdir bin memlens

# The examples make default runs, which this narrows to that one case.
cat >bin/memlens <<END
#!/usr/bin/env bash
[[ \$1 != run || \$* = *--case* ]] || set -- "\$@" $MEMLENS_RUN_OPTIONS
exec ${emulator[*]} "$MEMLENS_SIMULATED" "\$@"
END
chmod +x bin/memlens
PATH=$scratch/bin:$PATH
sound='gpus=2 seed=2' slow='gpus=2 seed=3 0:copy-in=30'
MEMLENS_SIMULATE='gpus=2' expect_exit 0 bin/memlens run --device all -o memlens/baseline.csv
echo 'transfer/*,bandwidth,50%,a narrower slot' >accept.csv

gate() { MEMLENS_SIMULATE=$1 bash "$source_root/cmake/ctest/verdict.sh" gate bin/memlens "${@:2}"; }
expect_exit 77 gate "$sound"
MEMLENS_BASELINE=absent.csv expect_exit 2 gate "$sound"
expect_match err 'cannot open absent.csv'
export MEMLENS_BASELINE=memlens/baseline.csv
expect_exit 0 gate "$sound"
expect_match out '^PASS'
expect_exit 2 gate "$sound" --no-such-option
expect_exit 3 gate 'closed=1'
MEMLENS_ACCEPT=accept.csv expect_exit 0 gate "$slow"
expect_equal "$(find . -name 'memlens-gate.*')" ''
expect_exit 1 gate "$slow"
[ -s "$(sed -n 's/^the new run is kept in //p' out)" ] || fail "the failing run was not kept"

github() {
    MEMLENS_SIMULATE=$1 GITHUB_STEP_SUMMARY=summary.md bash -eo pipefail \
        <(sed -n '/rm -f/,/STEP_SUMMARY/p' "$source_root/examples/ci/gpu-gate.yml")
}
gitlab_part() { sed -n "/^  $1:/,/^  [a-z]/s/^    - //p" "$source_root/examples/ci/gitlab-gate.yml"; }
gitlab() {
    local status=0
    MEMLENS_SIMULATE=$1 bash -e <(gitlab_part script) || status=$?
    bash -e <(gitlab_part after_script)
    return "$status"
}
touch memlens/accept.csv
for job in github gitlab; do
    expect_exit 0 "$job" "$sound"
    expect_exit 3 "$job" 'gpus=2 closed=1'
    [ ! -e new.csv ] || fail "an earlier job's run is left"
    expect_exit 1 "$job" "$slow"
done
expect_match summary.md '^#+ FAIL'
expect_match gate.xml '<failure message="drain '
expect_exit 1 gitlab 'gpus=2 seed=4 1:closed=1'
expect_match gate.xml '<failure message="drain .*missing'
cp accept.csv memlens/accept.csv
expect_exit 0 github "$slow"
expect_exit 0 gitlab "$slow"
