# A script test keeps its own exit status, and leaves neither a job nor a file, even if a job writes as it stops.
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"

cat >job.sh <<'END'
trap 'sleep 0.2; mkdir -p "$PWD/late"; exit' TERM
touch started
for _ in {1..600}; do sleep 0.05; done
END
cat >test.sh <<'END'
. "$1/tests/script.sh"
bash "$2/job.sh" &
echo $!
until [ -e started ]; do sleep 0.05; done
exit "$3"
END

mkdir temporary
for status in 0 1 77; do
    TMPDIR=$scratch/temporary expect_exit $status bash test.sh "$source_root" "$scratch" $status
    ! kill -0 "$(<out)" 2>/dev/null || fail "the job outlived its test"
    expect_equal "$(ls -A temporary)" ""
done
