# Files as they are saved, folders, and input that `hints` has to refuse.
# shellcheck shell=bash source=tests/hints/hints.sh
. "$(dirname "$0")/hints.sh"

refuses() {
    expect_exit 2 memlens hints "${@:2}"
    expect_match err "$1"
    [ ! -s out ] || fail "there is output beside the error"
}

kernel k "$last // é
$load" >clean.ptx
sed 's/$/\r/' clean.ptx >windows.ptx
tr '\n' '\r' <clean.ptx >mac.ptx
printf '\xEF\xBB\xBF' | cat - clean.ptx >marked.ptx
iconv -f UTF-8 -t UTF-16 clean.ptx >wide.ptx
iconv -f UTF-8 -t LATIN1 clean.ptx >latin.ptx
printf '\0' | cat clean.ptx - >from-nvrtc.ptx
head -c -1 clean.ptx >'no end'
for file in *.ptx 'no end' /dev/stdin; do
    listed "$file" < <(cat clean.ptx)
    expect_equal "$(<listed)" 'k load persisting'
done

# A folder: every level, each file once, and only what can hold code.
mkdir -p cache/a/b empty
cp clean.ptx cache/a/b
kernel other "$first $load" | sed s/sm_90/sm_80/ >cache/other.ptx
ln -s other.ptx cache/same.ptx
ln -s .. cache/a/circle
ln -s nowhere cache/dangling.ptx
mkfifo cache/pipe.ptx
cp clean.ptx cache/notes.txt
listed cache
expect_equal "$(paste -sd';' listed)" 'k load persisting;other load streaming'
listed cache --arch sm_80
expect_equal "$(<listed)" 'other load streaming'
refuses 'cache has no CUDA kernels for sm_8$' cache --arch sm_8
refuses 'such as sm_90' cache --arch 90
head -n 6 clean.ptx >cache/a/cut.ptx
refuses 'cache/a/cut.ptx:6: the file is cut short' cache --expect k=persisting

refuses 'needs a file or a folder'
refuses 'cannot read absent: No such file' clean.ptx absent
refuses 'empty has no CUDA kernels' empty
: >nothing.ptx
gzip -c clean.ptx >packed.gz
refuses 'nothing.ptx is empty' nothing.ptx
printf '//\n// \0\n' | cat - clean.ptx >damaged
refuses 'damaged:2: a NUL byte' damaged
for file in packed.gz "$source_root/README.md" "$source_root/tests/hints/spellings.cu" /dev/zero; do
    refuses 'is not PTX' "$file"
done
head -n 3 clean.ptx >bare.ptx
refuses 'bare.ptx has no CUDA kernels' bare.ptx
head -c 5000 "$MEMLENS" >short
refuses 'short is cut short' short

# The limits.
truncate -s 5G huge.ptx
refuses 'over the limit of 4 GiB' huge.ptx
kernel k "$(printf '{%.0s' {1..70})" >deep.ptx
refuses 'nested over the limit of 64' deep.ptx
{
    kernel k ''
    awk 'BEGIN { print ".func f() {"; for (i = 0; i < 3000; i++) print "st.b32 [%a], 0;"; print "}"
                 for (i = 0; i < 2000; i++) print ".entry k" i "() { call f, (); }" }'
} >many.ptx
refuses 'over the limit of 5000000 accesses' many.ptx

if ((${#emulator[@]} == 0)); then
    expect_exit 2 env PATH=/nowhere "$MEMLENS" hints "$MEMLENS"
    expect_match err 'needs cuobjdump, which is not on PATH'
    expect_exit 0 env PATH=/nowhere "$MEMLENS" hints clean.ptx
fi
