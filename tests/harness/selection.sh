#!/usr/bin/env bash
# From flags to cases. None of this depends on the machine.
# shellcheck source=tests/harness/rows.sh
source "$(dirname "$0")/rows.sh"

for preset in quick default full; do
    memlens list --preset "$preset" >listed
    sort listed >"$preset"
    expect_equal "$(uniq -d "$preset")" ""
    expect_no_match "$preset" '[ ,]|=auto|//|=/|=$'
done
expect_equal "$(comm -23 quick default)$(comm -23 default full)" ""
sed -n 's/^GROUP("\([^"]*\)".*/\1/p' "$source_root/base/catalogue/groups.def" >groups
expect_equal "$(cut -d/ -f1 full | grep -Fvxf groups || true)" ""

expect_no_match default ^integrity/
for memory in device pool vmm managed managed-host managed-pool pinned write-combined registered host-vmm host-pool pageable peer; do
    for hint in none global normal streaming persisting; do
        expect_match default "^bandwidth/copy/agent=gpu/memory=$memory/hint=$hint/"
    done
done
expect_match default '^bandwidth/copy/agent=gpu/memory=shared/hint=shared/'
expect_no_match full 'memory=shared/hint=(global|normal|streaming|persisting)'
expect_equal "$(grep hint=shared full | grep -v memory=shared || true)" ""
expect_no_match full 'memory=managed.*size=(512MiB|[0-9]*GiB|[0-9]{9,}B)'

# Every id leads back to its case, which is how workers and --case find it.
sed 's/^/--case=/' full | xargs "${emulator[@]}" "$MEMLENS" list | sort | diff - full

expect_only() {
    local expected=$1
    shift
    expect_exit 0 memlens list "$@"
    expect_equal "$(<out)" "$expected"
}
copy=bandwidth/copy/agent=gpu/memory=device
expect_only $copy/hint=streaming/route=associate/size=1GiB --kernel copy --memory device --hint streaming --route associate --size 1024MiB
expect_only "$copy/hint=none/size=5GiB
$copy/hint=persisting/route=ptx/size=5GiB" --filter ^bandwidth --kernel copy --agent gpu --hint none,persisting --route ptx --size 5G
expect_only $copy/hint=none/size=1500001B/set-aside=max --filter ^bandwidth --size 1.500001MB --set-aside 1.0max
expect_only bandwidth/read/agent=cpu/memory=pinned/hint=none/size=3KiB/node=far/threads=3 \
    --kernel read --memory pinned --size 3072 --node far --threads 03
on_gpu=agent=gpu/memory=device
expect_only bandwidth/copy/$on_gpu/hint=none/route=bulk/size=1MiB --kernel copy --route bulk --size 1MiB
expect_only bandwidth/copy/$on_gpu/hint=persisting/route=prefetch/size=3MiB/on=inputs \
    --kernel copy --route prefetch --hint persisting --size 3MiB
expect_only bandwidth/add/$on_gpu/hint=streaming/route=operator/size=512MiB/on=output \
    --kernel add --route operator --on output
expect_only fact/l2_bytes --filter l2_bytes

expect_refusal() {
    local words=$1
    shift
    for command in list run; do
        expect_exit 2 memlens "$command" "$@"
        expect_match err "$words"
        [ ! -s out ] || fail "a refusal wrote to stdout"
    done
}
expect_refusal "'hbm' is not a valid memory.*device, pool.*shared" --memory device,hbm
expect_refusal 'read, write, copy' --kernel ''
expect_refusal 'quick, default, full' --preset huge
for size in 0 -1 1.5 2TiB 1e9 0x10 12XB nan inf max default 99999L2 1..5MiB 99999999999999999999999; do
    expect_refusal '1 byte to 1TiB' --size "$size"
done
expect_refusal '0.5max' --set-aside 1.5max
expect_refusal 'regular expression' --filter '('
expect_refusal 'no case matches.*filter=nothing' --filter nothing
expect_refusal 'no case matches' --memory shared --hint persisting
for terms in '--route operator --hint persisting' '--route prefetch --kernel write' '--route prefetch --on output' \
    '--kernel read --on inputs' '--hint normal --route ptx --on output' '--route bulk --kernel gather' \
    '--route bulk --memory shared' '--route mark --on traffic' '--route async --share 0.5' \
    '--route bulk --filter histogram' '--kernel phased-copy --hint streaming'; do
    # shellcheck disable=SC2086 # several words
    expect_refusal 'no case matches' $terms
done
expect_refusal 'no case matches' --agent cpu --memory device --kernel copy
expect_refusal "there is no case 'fact/nothing'" --case fact/nothing
expect_refusal "there is no case 'fact/nothing'" --case fact/nothing --case fact/complete --case abi/layout/c
expect_refusal 'there is no case' --case $copy/hint=none/size=1024MiB
expect_refusal 'at most 5000' --size "$(seq -s, 100)" --threads "$(seq -s, 100)"
expect_refusal 'at most 256' --size "$(seq -s, 10000)"
expect_refusal 'no option --sise' --sise 1MiB
expect_refusal 'needs a value' --size
expect_refusal 'takes no argument' results.csv

while IFS='|' read -r options words; do
    # shellcheck disable=SC2086 # several words
    expect_exit 2 memlens tune $options
    expect_match err "$words"
done <<'END'
|tune needs --hot
--hot 1KiB|--hot takes a size from 64KiB to under 4GiB
--hot 4GiB|--hot takes a size from 64KiB to under 4GiB
--hot max|--hot takes a size from 64KiB to under 4GiB
--hot 1MiB --traffic 0|--traffic takes a size from 1MiB
--hot 1MiB --pattern zigzag|not a valid pattern.* sweep, gather
--hot 1MiB --device x|--device takes a device's number
END
expect_exit 0 memlens --help
expect_match out '^Examples:'
expect_exit 2 memlens frobnicate
expect_match err "there is no command 'frobnicate'"

# A comma that may be part of a number is not guessed at.
for list in 1,5GB 1,024MiB 0,5L2 64MiB,2,5GiB 1,048,576; do
    expect_exit 2 memlens list --size $list
    expect_match err 'could be one size or two'
done
expect_exit 2 memlens list --set-aside 12,5MiB
# expect_values AXIS LIST VALUES
expect_values() {
    expect_exit 0 memlens list --filter ^bandwidth --agent gpu --kernel read --memory device --hint none "--$1" "$2"
    expect_equal "$(sed -n "s|.*/$1=\([^/]*\).*|\1|p" out | LC_ALL=C sort -u | xargs)" "$3"
}
expect_values size 1B,5GB '1B 5000000000B'
expect_values size '1, 5GB' '1B 5000000000B'
expect_values size 4097,64MiB '4097B 64MiB'
expect_values size 64,128,256 '128B 256B 64B'
expect_values size 1MiB,024KiB '1MiB 24KiB'
expect_values set-aside 0,16MiB '0 16MiB'

expect_exit 0 memlens list --agent cpu --kernel read,triad --hint none,persisting
expect_equal "$(cat err)" 'memlens: left out, since there is no such cell with the other options: --kernel triad, --hint persisting'
expect_exit 0 memlens list --agent cpu,gpu --kernel read,triad --hint none,streaming --route ptx --cache warm --filter read
expect_equal "$(cat err)" ''

for pattern in '(.*)(.*)(.*)\1\2\3x' '((a{99}){99}){99}' 'a{1,30000}' 'a++++++++++++++++++++++++'; do
    expect_exit 2 memlens list --filter "$pattern"
    expect_match err 'back-reference|repeats more'
done
for pattern in '[\1]|read' '\\1|read' '[[:digit:]+{]{1,3}(MiB|GiB)+' '^(.{1,40}/){3}'; do
    expect_exit 0 memlens list --filter "$pattern"
done
