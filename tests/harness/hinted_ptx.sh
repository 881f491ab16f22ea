#!/usr/bin/env bash
# Usage: hinted_ptx.sh PTX...  In every hinted kernel the hint is on the accesses, and they are 16 bytes wide.
# shellcheck source=tests/script.sh
source "$(dirname "$0")/../script.sh"

# A line for each kernel: its name, its 16-byte global accesses, those of them with a hint, and narrower ones.
awk '/\.entry / { name = $NF; sub(/\(.*/, "", name); order[++count] = name }
    /(ld|st)\.global/ {
        wide = /\.v4\.[bus]32|\.v2\.[bus]64/; hinted = /L2::cache_hint/
        all[name] += wide; with[name] += wide && hinted; narrow[name] += !wide
    }
    END { for (i = 1; i <= count; i++) print order[i], all[order[i]] + 0, with[order[i]] + 0, narrow[order[i]] + 0 }' \
    "$@" | grep -E 'in_global|combine|read_hot' >kernels

awk '{
    hinted = $1 ~ /Associated|Annotated|3Ptx/
    match($1, /in_globalIL[0-9a-z_]*[0-9]E|combine|read_hot/); family = substr($1, RSTART, RLENGTH)
    if (!(family in counts)) counts[family] = $2 " " $4
    # The bandwidth kernels have the same accesses whatever the hint, among them a narrow tail. The others have no tail.
    if ($2 == 0 || (family ~ /in_global/ ? counts[family] != $2 " " $4 : $4)) { print "not as wide:", $0; wrong = 1 }
    # Only combine has two accessors, of which one may be plain.
    if (hinted ? ($3 == 0 || (family != "combine" && $3 != $2)) : $3 != 0) { print "wrong hints:", $0; wrong = 1 }
    seen += hinted
} END { print seen, "hinted kernels"; exit wrong || seen < 9 * 12 }' kernels || fail "see above"
