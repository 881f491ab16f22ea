# The version names the commit of the project's own repository, and of no other.
# usage: version.sh RELEASE CMAKE
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"
release=$1 cmake=$2
need git

expect_exit 0 memlens --version
version=$(sed 's/^memlens //' out)
expect_equal "${version%%+*}" "$release"
expect_exit 0 memlens run --filter '^fact/'
expect_equal "$(awk -F, '$9 == "fact/version" { print $27 }' out)" "$version"
expect_match "$source_root/CHANGELOG.md" "^## $release\$"

version_of() {
    "$cmake" "-DSOURCE=$PWD/$1" -DRELEASE=1.2.3 "-DOUTPUT=$PWD/version.c" -P "$source_root/cmake/Version.cmake"
    sed -n 's/.* = "\(.*\)";/\1/p' version.c
}
commit() {
    git -C "a clone" add file
    git -C "a clone" -c user.name=test -c user.email=test -c commit.gpgsign=false commit --quiet --message change
    git -C "a clone" rev-parse --short=12 HEAD
}

mkdir -p "a clone/tarball"
expect_equal "$(version_of "a clone")" 1.2.3
git init --quiet "a clone"
expect_equal "$(version_of "a clone")" 1.2.3
echo one >"a clone/file"
first=$(commit)
expect_equal "$(version_of "a clone")" "1.2.3+$first"
expect_equal "$(version_of "a clone/tarball")" 1.2.3
echo two >"a clone/file"
expect_equal "$(version_of "a clone")" "1.2.3+$first.modified"
second=$(commit)
expect_equal "$(version_of "a clone")" "1.2.3+$second"

# Neither a file that git does not track nor a newer date is a change, and no change means no rebuild.
touch "a clone/results.csv" "a clone/file"
touch --date=@1000 version.c
expect_equal "$(version_of "a clone")" "1.2.3+$second"
expect_equal "$(stat --format=%Y version.c)" 1000
