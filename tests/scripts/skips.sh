#!/usr/bin/env bash
# CI's check of skips, on reports that ctest itself writes.
# shellcheck source=tests/script.sh
source "$(dirname "$0")/../script.sh"

# check STATUS STAGE TEST STATUS-OF-TEST WORDS: the test says those words, after more than ctest keeps.
check() {
    printf 'add_test(%s bash -c "seq 2000; echo \x27%s\x27; exit %s")\n' "$3" "$5" "$4" >CTestTestfile.cmake
    echo "set_tests_properties($3 PROPERTIES SKIP_RETURN_CODE 77)" >>CTestTestfile.cmake
    echo "add_test(${other:-unit.other} true)" >>CTestTestfile.cmake
    expect_exit 0 ctest --output-junit tests.xml --test-output-truncation head
    expect_exit "$1" "$source_root/.ci/check-skips" "$2" tests.xml
}

check 0 native run.some 0 'skipped: nothing, in the end'
check 0 native run.some 77 'skipped: there is no GPU'
check 1 native run.some 77 'skipped: there is no jq'
expect_match err '^native run.some: skipped: there is no jq$'
check 1 native run.some 77 ''
check 0 aarch64 hints.binaries 77 'skipped: there is no cuobjdump'
check 1 native hints.binaries 77 'skipped: there is no cuobjdump'
check 1 native unit.some 0 '[  SKIPPED ] one_case'
other=run.other check 1 native run.some 0 ''
expect_match err 'has no unit test'
