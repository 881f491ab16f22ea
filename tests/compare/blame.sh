# Whose fault a finding is, and what compare says to do about it.
# shellcheck shell=bash disable=SC2016 # awk programs hold dollars
# shellcheck source=tests/compare/runs.sh
. "$(dirname "$0")/runs.sh"
need jq

# blames OLD NEW EXPECTED: "action blame" of each card that is not fine, worst first.
blames() {
    expect_exit 1 memlens compare "$1" "$2" --format json
    expect_equal "$(jq -r '[.cards[] | select(.action != "none") | "\(.host) \(.action) \(.causes[0].blame)"] | join(", ")' out)" "$3"
}
one_card() {
    edit second.csv "$1" >new.csv
    blames first.csv new.csv "vm $2"
}

# One card. What changed decides.
for software in "$new_driver" '{ set("toolkit", "cuda-13.9") }' "$(fact kernel_driver 590.1)"; do
    one_card "$software $(slower "$queries" 2)" 'hold software'
    one_card "$software $(status "$check" fail)" 'hold software'
    one_card "$software $(slower "$link" 2) $(fact pci_link 'gen5 x8')" 'drain card'
done
one_card "$(slower "$queries" 2)" 'drain node'
one_card "$(slower "$dram" 1.2)" 'drain card'
one_card "$(status "$check" fail)" 'drain card'
expect_equal "$(jq '.everywhere + .nodes | length' out)" 0

# The remedy, and a command that selects just the cells that failed.
for fault in "$(slower "$dram" 1.2)" "$(slower "$link" 2)" "$(slower "$queries" 2)"; do
    edit second.csv "$fault" >new.csv
    expect_exit 1 memlens compare first.csv new.csv --format csv
    awk -F, '$7 == "yes" { print $3 }' out | sort -u >failed
    expect_exit 1 memlens compare first.csv new.csv --format json
    jq -r '.cards[0].causes[] | select(.weight == "fail") | .command' out | sed 's/^memlens run --device 0/memlens list/' >commands
    expect_equal "$(eval "$(<commands)" | sort -u)" "$(<failed)"
done
remedy() {
    edit second.csv "$1" >new.csv
    expect_exit 1 memlens compare first.csv new.csv
    expect_match out "^  $2"
}
remedy "$(fact pci_link 'gen5 x8')" Reseat
remedy "$(fact throttle_reasons hardware-slowdown)" Cool
remedy "$(status "$check" fail)" Reset
remedy "$new_driver $(status "$check" fail)" 'Hold or roll the software back'

# What to send to the vendor.
edit second.csv "$new_driver is(\"$check\") { set(\"status\", \"fail\"); set(\"detail\", \"expected 0 and got 3\") }" >new.csv
expect_exit 1 memlens compare first.csv new.csv --format markdown
IFS=$'\t' read -r _ _ claim source < <(memlens list --case classify/pointer/memory=vmm --claims)
for line in 'Before:   driver 580.' 'Now:      driver 590.1,' "Claim:    $claim" "Source:   $source" 'Expected: pass' \
    'Got:      fail: expected 0 and got 3' 'Command:  memlens run --device 0 --case classify/pointer/memory=vmm'; do
    grep -qF -- "$line" out || fail "the block for the vendor lacks: $line"
done

# The lines of an accept file allow what was found, and nothing worse.
faults="$(status "$check" warn) $(fact power_limit 500) is(\"^abi/layout/c size_t alignment\") { next }"
edit second.csv "$faults $(slower "$link" 1.5) $(slower "$queries" 2)" >new.csv
expect_exit 1 memlens compare first.csv new.csv --format accept
mv out accept.csv
expect_exit 0 memlens compare first.csv new.csv --accept accept.csv
expect_no_match out Unused
edit second.csv "$faults $(slower "$link" 1.7) $(slower "$queries" 2)" >new.csv
expect_exit 1 memlens compare first.csv new.csv --accept accept.csv

# Three nodes of two cards.
cards first.csv before 6 2
cards second.csv after 6 2
edit_all after changed "\$c[\"host\"] == \"node2\" && $(slower "$link" 1.67)"
blames before changed 'node2 drain node, node2 drain node'
expect_equal "$(jq -r '[.nodes[].host] | unique | join(" ")' out) $(jq '.everywhere | length' out)" 'node2 0'
expect_exit 1 memlens compare before changed
expect_equal "$(grep -c 'drain +node2 +all ' -E out) $(grep -c '^  drain' out)" '1 1'
mkdir alone-before alone-after
cp before/[34].csv alone-before
cp changed/[34].csv alone-after
blames alone-before alone-after 'node2 drain node, node2 drain node'

edit_all after changed "$(slower "$dram" 1.2)"
expect_exit 1 memlens compare before changed
expect_match out 'To drain: 6\.'
expect_no_match out 'To hold|software'

edit_all after changed "$new_driver is(\"$dram\") { scale(FILENAME ~ /5.csv/ ? 0.6 : 0.9) }"
blames before changed 'node3 drain card, node1 hold software, node1 hold software, node2 hold software, node2 hold software, node3 hold software'
expect_exit 1 memlens compare before changed
expect_match out 'Everywhere: bandwidth of device memory: -(9|10)\..* on 5 cards; the software is to blame'
edit_all after changed "$new_driver FILENAME ~ /1.csv/ && $(status "$check" fail)"
blames before changed 'node1 drain card'

# Between models there are ratios, and no verdict.
expect_exit 3 memlens compare "$source_root"/results/h{100,200}-580.178.04-cuda-13.0.csv
expect_match out '^  device memory +bandwidth +1\.4[0-9]+ times'
expect_no_match out 'rerun|drain'
edit second.csv "$(status "$check" fail) { set(\"gpu\", \"Other\"); set(\"gpu_uuid\", \"GPU-9\") }" >new.csv
expect_exit 1 memlens compare first.csv new.csv

# Two real drivers on one H100: the newer answers queries about pageable memory half as fast.
expect_exit 1 memlens compare "$source_root"/tests/compare/drivers/{580,595}.csv.gz
expect_match out "^  hold .* software +latency of the driver's work, memory=pageable: \+107\.6% over 5 cells$"
expect_no_match out 'drain|FAIL .*memory=device'
expect_exit 0 memlens compare "$source_root"/tests/compare/drivers/{595,580}.csv.gz
