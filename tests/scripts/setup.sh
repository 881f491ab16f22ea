# What the scripts install, and what they say when they cannot.
# shellcheck shell=bash source=tests/scripts/mocks.sh
. "$(dirname "$0")/mocks.sh"
test_script=$checkout/scripts/test

expect_exit 2 on_mock_machine MEMLENS_INSTALL=yum "$test_script"
expect_match err 'auto, apt, conda and none'
expect_exit 0 on_mock_machine "$test_script" --help
expect_match out '^Usage: scripts/test'
expect_equal "$(cat calls)" ""

# With everything there, no installer is even started.
mock gnuplot
mock apt-get
mock micromamba
expect_exit 0 on_mock_machine "$test_script" -L self
expect_match calls '^ctest .* -L self$'
expect_no_match calls '^(apt-get|micromamba)'

mock_cmake 3.25.1 hwloc
expect_exit 3 on_mock_machine MEMLENS_INSTALL=none "$test_script"
expect_match err 'sudo apt-get install --no-install-recommends libhwloc-dev$'
expect_no_match calls '^(apt-get|micromamba|ctest)'

# What apt cannot mend falls to conda-forge, in a folder without spaces.
mock_cmake 3.22.1
mock micromamba 'echo no network; exit 1'
expect_exit 3 on_mock_machine "$test_script"
expect_match calls "^micromamba create .*--prefix $PWD/.cache/memlens/env --override-channels --channel conda-forge .*cuda-nvcc"
expect_match err 'no network'

# An optional package is never fatal, and is asked for once.
rm tools/gnuplot tools/micromamba
mock_cmake 4.1.0 cmocka
mock apt-get 'exit 100'
expect_exit 0 on_mock_machine "$test_script"
expect_match err 'without cmocka .* libcmocka-dev$'
expect_match err 'without gnuplot .* gnuplot-nox$'
[ "$EUID" != 0 ] || expect_match calls '^apt-get .* install .*libcmocka-dev gnuplot-nox'
expect_exit 0 on_mock_machine "$test_script"
expect_no_match calls '^apt-get'

# A network that never answers is given up on.
mock apt-get 'exec sleep 600'
# shellcheck disable=SC2016 # for the inner shell
expect_exit 1 on_mock_machine timeout 60 bash -c '. "$1/common.sh"; . "$1/apt.sh"; apt_install 1 gnuplot-nox' - \
    "$checkout/scripts/parts"
expect_no_match calls ' install '

mock cmake 'case "$*" in --version) echo cmake version 4.1.0 ;; --build*) echo "x.c:1: error: broken"; exit 1 ;; esac'
expect_exit 3 on_mock_machine "$test_script"
expect_match err 'x.c:1: error: broken'
expect_no_match calls '^ctest'
