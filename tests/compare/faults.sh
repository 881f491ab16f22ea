# Faults planted in a real run: compare and fleet pass no broken machine, and agree with each other.
# shellcheck shell=bash disable=SC2016 # awk programs hold dollars
# shellcheck source=tests/compare/runs.sh
. "$(dirname "$0")/runs.sh"

cards whole1.csv fleet 3

# after STATUS WORDS PROGRAM [OPTION...]: against the card's own earlier run.
after() {
    edit whole2.csv "$3" >new.csv
    expect_exit "$1" memlens compare whole1.csv new.csv "${@:4}"
    expect_match out "$2"
}

# The same, and among three other cards.
both() {
    after "$@"
    expect_exit "$1" memlens fleet fleet new.csv "${@:4}"
    expect_match out "$2"
}

both 0 '^PASS' ''
both 1 'drain +vm +0 +0000:.* GPU-.* card .*kernels over the link, memory=registered' "$(slower gpu/memory=registered/ 1.5)"
for way in read write; do
    both 1 "kernels over the link, bandwidth/$way" "$(slower "^bandwidth/$way/$link" 1.5)"
done
both 1 'bandwidth of kernels over the link.*: -9[34]' "$(slower "^bandwidth/.*$link" 16)"
both 1 'latency of kernels over the link' "$(slower "^latency/.*$link" 2)"
both 1 "latency of the driver's work, .*memory=pageable" "$(slower "$queries" 2.5)"
both 1 'bandwidth of the CPU.*: -98' "$(slower '^bandwidth/copy/agent=cpu' 50)"
both 1 'in bandwidth/memset/.*pinned' "$(slower ^bandwidth/memset/agent=gpu/memory=pinned 2.5)"
both 0 '^PASS' "$(slower "^bandwidth/write/$link" 0.9)"
both 1 'copies over the link, transfer/memcpy/both' "$(slower '^transfer/memcpy/both/.*64MiB' 3)"
both 0 '^PASS' "$(slower '^bandwidth/gather/.*memory=device' 1.05) $(as_card 9)"

# What only the same card on the same host can show.
after 1 'kernels over the link: -1[45]' "$(slower "^(bandwidth/.*$link|transfer/kernel/.*node=near)" 1.18)"
# Both ways at once, a sound host moves a kernel by 9% for a whole run.
after 3 'a slower host could explain it: .*link, bandwidth/copy' "$(slower "^bandwidth/copy/$link" 1.1)"
after 1 'drain .*link, bandwidth/copy: -1[34]' "$(slower "^bandwidth/copy/$link" 1.16)"
after 1 'copies over the link.*: -2[45]' "$(slower '^transfer/memcpy/from=pinned/to=device/.*MiB' 1.33)"
after 1 'copies over the link, transfer/2d' "$(slower ^transfer/2d/ 2)"
after 1 'copies within the card: -(29|30)' "$(slower ^transfer/memcpy/from=device/to=device/size=256MiB 1.43)"
after 1 'migration/cpu-faults' "$(slower ^migration/cpu-faults/ 1.6)"
after 1 'in latency/classify/plural/agent=cpu/memory=device' "$(slower ^latency/classify/plural/agent=cpu/memory=device 1.8)"
after 1 'in allocation/context' "$(slower ^allocation/context 2)"

# A host whose CPUs were slower for a whole run moves every call. That is no reason to blame the one that moved most.
edit whole1.csv "$(slower '^(allocation|latency/classify)/' 1.1) $(slower ^allocation/free/memory=pinned/ 1.13)
    { set(\"run\", \"later\") }" >new.csv
expect_exit 0 memlens compare whole1.csv new.csv
after 1 "node +latency of the driver's work: " "$(slower '^(allocation|latency/classify)/' 1.5)"

# A hinted cell on host memory goes by its control, which a busy host slows as well.
after 0 '^PASS' "$(slower "^bandwidth/.*${link}hint=(persisting|streaming|normal)" 2)"
after 1 'kernels over the link, with hints' "is(\"^bandwidth/.*${link}hint=(persisting|streaming|normal)\") { scale(0.7) }"

# phased-copy is reported and never gates.
after 0 'regression .*phased-copy.*never gates' "$(slower ^bandwidth/phased-copy/ 1.5)"

# The day that a window reaches bulk loads.
after 0 'no +yes +window/reaches/bulk-load' 'is("^window/reaches/bulk-load takes") { set("text", "yes") }'
expect_exit 1 memlens compare whole1.csv new.csv --strict

# Figures that cannot be, and nothing left to judge.
both 3 'where the link allows 63' "$(slower ^bandwidth/read/agent=gpu/memory=managed-host/hint=none 0.01)"
both 3 'where the link allows 63' "$(slower ^transfer/memcpy/from=managed-host/to=device/size=16MiB 0.01)"
both 3 'where the pin rate allows' "$(slower '^bandwidth/read/agent=gpu/memory=device/hint=none/size=2GiB ' 0.7)"
both 3 '16L2.*where the pin rate allows' "is(\"$dram\") { sub(/2GiB/, \"16L2\", \$c[\"case\"]); scale(2) } $(fact version 9)"
both 3 'out of range' 'is("^latency/chase/.*size=2GiB") { scale(0) }'
both 3 'has no value' 'is("^bandwidth/copy/.*=2GiB") { set("value", ""); set("samples", "") }'
both 3 'measured and not judged' '$c["class"] == "measurement" { set("revision", 99) }'
both 3 'measured and not judged' "is(\"agent=gpu\") { next } $(fact version 9.0.0)"
both 3 'kernels over the link was measured and not judged' "\$c[\"params\"] ~ /bound=link/ { next } $(fact version 9.0.0)"
for run in 1 2; do
    edit whole$run.csv "$(slower "^bandwidth/.*$link" 0.125) $(fact addressing_mode ATS)" >grace$run.csv
done
expect_exit 0 memlens compare grace1.csv grace2.csv
after 1 'drain .*device memory' "$(slower "$device" 2) { set(\"gpu\", \"H200 SXM5\") }"

# Under MPS a slow card may have had only a part of the GPU, and no command says otherwise.
both 3 'MPS or MIG may grant only a part' "$(slower "$device" 2) $(fact mps yes) $(fact multiprocessors 66)"
expect_no_match out '^  drain'
expect_exit 3 memlens health new.csv

# Facts, each of which an accept file can expect. A few rows are enough for these.
mv first.csv whole1.csv
mv second.csv whole2.csv
cards whole1.csv fleet 3
while IFS='|' read -r name value allow; do
    both 1 "$name: $value \\(expected" "$(fact "$name" "$value")"
    echo "fact/$name,value,${allow:-value=$value},as ordered" >accept.csv
    both 0 '^PASS' "$(fact "$name" "$value")" --accept accept.csv
    expect_no_match out Unused
done <<'END'
ecc|no
multiprocessors|130|2%
gpu_memory_bytes|75000000000
l2_bytes|50331648
power_limit|500|value=450
sm_clock|1410
memory_clock|1593|fail
throttle_reasons|hardware-slowdown
END
printf '%s\n' 'fact/pci_link,value,value=gen4 x16,an older host' '*node=near*,bandwidth,70%,the same' >accept.csv
older="$(fact pci_link 'gen4 x16') $(slower '(agent=gpu|^transfer).*node=near' 2)"
both 1 'pci_link: gen4 x16' "$older"
both 0 '^PASS' "$older" --accept accept.csv
both 0 '^PASS' "$(fact power_limit 800) $(fact throttle_reasons power-cap)"
both 1 'ecc_uncorrected_change' "$(fact ecc_uncorrected_change 1)"
both 3 'facts can no longer be read' 'is("^fact/(ecc_|pcie_replays)") { set("value", ""); set("status", "skip") }'
edit whole1.csv "$(fact gpu_count 8)" >eight.csv
expect_exit 1 memlens compare eight.csv whole2.csv
cards eight.csv eights 3
expect_exit 1 memlens fleet eights whole2.csv
expect_match out 'drain +vm .* node +gpu_count: 1 \(expected 8\)'

# No real run has a second GPU, so copies of the registered cells stand for the peer's.
for run in 1 2; do
    edit whole$run.csv 'is("^bandwidth/.*gpu/memory=registered") {
        kept = $0; gsub(/registered/, "peer"); sub(/bound=link/, "bound=peer"); print; rows++; $0 = kept }' >peer.csv
    mv peer.csv whole$run.csv
done
cards whole1.csv fleet 3
both 0 '^PASS' ''
both 1 'the links between GPUs.*: -5[45]' "$(slower memory=peer 2.2)"
