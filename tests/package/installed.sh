# An installed tree does everything that a user needs of it, with no help from the checkout or the build folder.
# usage: installed.sh PREFIX
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"
prefix=$(realpath "$1")
MEMLENS=$prefix/bin/memlens
export MEMLENS_LOCK_DIR=$scratch
selection=(--preset quick --filter '^(fact|abi)/|^bandwidth/.*agent=cpu.*memory=pageable')

env -u LD_LIBRARY_PATH ldd "$MEMLENS" >libraries
expect_no_match libraries 'not found|libcuda'
expect_equal "$(grep -E 'lib(benchmark|hwloc|jansson|z\.)' libraries | grep -vF "=> $prefix/")" ""
"${READELF:-readelf}" --dynamic "$MEMLENS" >dynamic
expect_no_match dynamic 'R(UN)?PATH.*(\[|:)/'

expect_exit 0 memlens run "${selection[@]}" -o run.csv
expect_match run.csv ',bandwidth/.*,GB/s,.*,pass,'
expect_exit 0 memlens run "${selection[@]}" -o again.csv
expect_exit 0 memlens compare run.csv again.csv --filter '^(fact|abi)/'
expect_exit 0 memlens report run.csv -o run.html
expect_match run.html "$(awk -F, 'NR == 2 { print $2 }' run.csv)"
! command -v gnuplot >/dev/null || expect_match run.html '<svg'

for file in "$source_root"/results/*.csv "$source_root"/plots/*.gp; do
    [ ! -f "$file" ] || cmp "$file" "$prefix/share/memlens/${file#"$source_root"/}" || fail "$file is not installed"
done

cmp "$source_root/CHANGELOG.md" "$prefix/share/doc/memlens/CHANGELOG.md"

expect_match "$prefix/share/man/man1/memlens.1" "^\.TH .*\"$(memlens --version | cut -d+ -f1)\""
for command in run show explain list info compare fleet health report; do
    expect_match "$prefix/share/man/man1/memlens.1" "^Usage: memlens $command"
done
if command -v groff >/dev/null; then
    expect_exit 0 groff -man -ww -z -Tutf8 "$prefix/share/man/man1/memlens.1"
    expect_equal "$(cat err)" ""
fi

expect_exit 0 "$prefix/bin/memlens-ctest" -N -L suite
expect_equal "$(sed -n 's/^ *Test *#[0-9]*: suite\.//p' out)" \
    "$(sed -n 's/^GROUP("\([^"]*\)".*/\1/p' "$source_root/base/catalogue/groups.def")"
expect_exit 0 "$prefix/bin/memlens-ctest" -R 'suite\.(fact|abi)'
expect_match out 'suite\.fact .* Passed'
expect_match memlens-tests/suite-fact.csv ',fact/complete,'
# Relative paths mean this folder, and a dashboard gets the figures.
mkdir nightly
expect_exit 0 memlens run --filter '^abi/' -o nightly/old.csv
MEMLENS_BASELINE=nightly/old.csv MEMLENS_RUN_OPTIONS='--filter ^abi/' \
    expect_exit 0 "$prefix/bin/memlens-ctest" -R '^gate$' --output-junit nightly/gate.xml
expect_match nightly/gate.xml '<testcase name="gate" .*status="run"'
CUDA_VISIBLE_DEVICES='' MEMLENS_REQUIRE_GPU=0 expect_exit 0 "$prefix/bin/memlens-ctest" -T Test -R suite.bandwidth
cat memlens-tests/Testing/*/Test.xml >dashboard.xml
expect_match dashboard.xml '<NamedMeasurement type="numeric/double" name="bandwidth/copy/agent=cpu/.* bandwidth \(GB/s\)">'

# Where there is no GPU a group skips, unless one is required.
CUDA_VISIBLE_DEVICES='' MEMLENS_REQUIRE_GPU=0 expect_exit 0 "$prefix/bin/memlens-ctest" -L persistence
expect_match out 'suite\.persistence .*Skipped'
tail -n 1 out >last
expect_match last '^memlens-ctest: no GPU was measured: (the CUDA driver|this is a host-only|libcuda)'
CUDA_VISIBLE_DEVICES='' MEMLENS_REQUIRE_GPU=1 expect_exit 3 "$prefix/bin/memlens-ctest" -L persistence
expect_match out '^memlens-ctest: no GPU was measured: .*(a GPU is required|unusable)'

if grep -q 'memlens_host_only ON' "$prefix/share/memlens/ctest/CTestTestfile.cmake"; then
    exit 0 # such a build has no library
fi
cp -r "$source_root/tests/package/consumer" .
expect_exit 0 cmake -S consumer -B consumer-build "-DCMAKE_PREFIX_PATH=$prefix"
expect_exit 0 cmake --build consumer-build
programs=(consumer-build/with_shared consumer-build/with_static)
if command -v pkg-config >/dev/null; then
    libraries=$(dirname "$(find "$prefix" -name libmemlens.a)")
    # shellcheck disable=SC2162 # pkg-config escapes spaces with backslashes
    read -a flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs memlens)
    expect_exit 0 "${CC:-cc}" consumer/main.c "${flags[@]}" "-Wl,-rpath,$libraries" -o with_pkg_config
    programs+=(./with_pkg_config)
fi
for program in "${programs[@]}"; do
    expect_exit 0 "$program"
    expect_equal "$(cat out)" unknown
done
