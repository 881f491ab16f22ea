# A machine of mock tools for scripts/run and scripts/test, so that nothing is really installed or built.
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"

checkout="$PWD/a checkout"
mkdir -p tools "$checkout/build"
cp -r "$source_root/scripts" "$source_root/environment.yml" "$checkout"
ln -s "$MEMLENS" "$checkout/build/memlens"
for tool in bash env awk cat date dirname grep mkdir mktemp nproc realpath rm sed sleep sort tail timeout; do
    ln -s "$(command -v $tool)" tools
done

# mock NAME [COMMAND]: each call is noted in the file calls.
mock() {
    printf '#!/usr/bin/env bash\necho "%s $*" >>"%s/calls"\n%s\n' "$1" "$PWD" "${2:-}" >"tools/$1"
    chmod +x "tools/$1"
}

# mock_cmake VERSION [MISSING-LIBRARY]
mock_cmake() {
    mock cmake "case \"\$*\" in --version) echo cmake version $1 ;; *prerequisites*) echo '${2:+-- missing: $2}' ;; esac"
}

# on_mock_machine [NAME=VALUE...] COMMAND...
on_mock_machine() {
    : >calls
    env -i "PATH=$PWD/tools" "HOME=$PWD" CUDA_VISIBLE_DEVICES= MEMLENS_REQUIRE_GPU=0 "LD_LIBRARY_PATH=${LD_LIBRARY_PATH:-}" "$@"
}

for tool in cc c++ make ctest; do mock $tool; done
mock_cmake 3.25.1
