# Usage: health.sh PART. health catches each fault of the simulated node, and passes what is normal on real fleets.
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"
export MEMLENS_LOCK_DIR=$scratch
on_simulated_node

# examine STATUS NODE WORDS [OPTION...]: the first line, which is the worst card's, has the words.
examine() {
    local headings=(PASS FAIL '' 'NO VERDICT')
    MEMLENS_SIMULATE=$2 expect_exit "$1" memlens health -o node.csv --force "${@:4}"
    head -n 1 out >first
    expect_match first "^${headings[$1]} .*$3"
}

# restate STATUS SED WORDS: the same for the last node's rows, with what the simulated node cannot describe edited in.
restate() {
    sed -E "$2" node.csv >edited.csv
    expect_exit "$1" memlens health edited.csv
    expect_match out "$3"
}
fact() { printf %s "s|(,fact/$1,.*,value,)[^,]*,[^,]*,[^,]*,,,,[^,]*,,[a-z]+,.*|\\1,,$2,,,,,,pass,|"; }

# Models that have a reference, a data sheet alone, and a board with NVLinks.
h200='model=H200 memory-gib=140 l2-mib=60 memory-clock=3201 bus-width=6016 dram=4600'
l4='model=L4 memory-gib=22 memory-clock=6251 bus-width=192 generation=4 max-generation=4'
b200='model=B200 memory-gib=178'

counters() {
    local worn='pcie-replays=900000 ecc-corrected=50000 ecc-uncorrected-earlier=2 remapped-rows=400'
    examine 0 "$worn pcie-replays-change=80 ecc-corrected-change=1" \
        'replays: 900000; PCIe replays, during the run: 80; corrected ECC errors: 50000.*remapped rows: 400.*life: 2'
    restate 1 "$(fact pcie_replays_change 81)" 'pcie_replays_change: 81 \(expected 80 at most\).*Reseat'
    restate 0 "$(fact pcie_replays_change 300); $(fact duration 600)" 'during the run: 300'
    restate 1 "$(fact pcie_replays_change 310); $(fact duration 600)" 'expected 303 at most'
    restate 1 "$(fact ecc_corrected_change 101); $(fact duration 600)" 'expected 100 at most'
    restate 1 "$(fact ecc_corrected_lifetime_change 5000)" 'ecc_corrected_lifetime_change: 5000'
    restate 1 "$(fact exhausted_banks_change 1)" 'exhausted_banks_change: 1'
    restate 3 "$(fact ecc_corrected_change -500)" 'a counter fell'
    restate 3 's|(,fact/pcie_replays_change,.*,value,).*|\1,,,,,,,,skip,unknown|' 'could no longer be read'
    examine 1 'ecc-corrected-change=5000 serial=77 temperature=61' 'sn-77, 61 C\): ecc_corrected_change: 5000 [^;]*; memory'
    echo 'fact/ecc_corrected_change,value,value=6000,on its way to the vendor' >accept.csv
    expect_exit 0 memlens health node.csv --accept accept.csv
    examine 1 'ecc-uncorrected=1 remapped-rows=512 remap-pending=1 recovery-action=1' \
        'ecc_uncorrected: 1.*recovery_action: reset.*remapped_rows: 512.*row_remap: pending'
    examine 1 'ecc-uncorrected-change=1 remapped-rows-change=1 remap-failed=1' \
        'ecc_uncorrected_change: 1.*remapped_rows_change: 1.*row_remap: failed'
    examine 1 'retired-pages=63 retirement-pending=1' 'page_retirement: pending.*retired_pages: 63'
    examine 3 'retired-pages=62 recovery-action=9' 'does not know: action 9.*retired pages: 62'
}

node() {
    examine 1 'gpus=2 1:absent=1' 'gpus_missing: 1'
    examine 1 lost=1 'gpus_missing: 1'
    CUDA_VISIBLE_DEVICES=1 examine 0 gpus=2 'device 0'
    examine 1 fault=falls-off 'gpu_state: lost'
    examine 1 fault=hang 'gpu_state: hung' --timeout 2
    examine 1 fault=hang-at-start 'gpu_state: hung' --timeout 0.2
    examine 3 'fault=hang other-processes=1' 'no answer in time while another' --timeout 2

    examine 1 'gpus=2 0:nvlinks-down=1' 'nvlinks: 17 \(expected 18\)' --device 0
    examine 0 "gpus=2 $b200 nvswitch=0 nvlinks-down=12" 'NVLinks that are down' --device 0
    restate 1 "$(fact gpu_count 4)" 'nvlinks: 6 \(expected 18\)'
    examine 1 "gpus=2 $b200 nvlinks-down=18" 'nvlinks: 0 \(expected 18\)' --device 0
    examine 3 "gpus=2 $b200 nvlinks=0" 'no faster than PCIe' --device 0
    examine 1 'gpus=2 peer=260' 'links between GPUs, against the rate of its NVLinks' --device 0
    restate 3 's|(,transfer/memcpy/.*),bandwidth,GB/s,.*|\1,result,,,,,,,,,skip,no access|' 'could not copy to a GPU'
    examine 0 'gpus=2 nvlinks=0 peer=12' '' --device 0
    examine 1 'gpus=2 nvlinks=0 peer=8' "links between GPUs, against the link's rate" --device 0

    examine 0 'gpus=3' '' --shuffle
    expect_equal "$(grep -o 'device .' out | xargs)" 'device 0 device 1 device 2'
}

links() {
    examine 1 lanes=8 'pci_link: gen5 x8 \(expected gen5 x16\)'
    examine 0 "$l4 lanes=8" 'not been run on this model; its link is as narrow as clouds'
    examine 1 "$l4 lanes=4" 'pci_link: gen4 x4'
    examine 1 "$l4 lanes=8 generation=3" 'pci_link: gen3 x8'
    examine 0 "$h200 generation=4 max-generation=4" 'link at 8.%'
    examine 1 "$h200 generation=3 max-generation=3" 'pci_link: gen3 x16 \(expected gen5 x16\)'
    examine 0 'kernel-read=25' 'link at 40%'
    restate 0 "$(fact pci_path_rate 0.25)" 'link at 40%' # a virtual bridge, which the figures belie
    examine 1 'kernel-write=18' "kernels over the link, bandwidth/write, against the link's rate"
    examine 1 "$h200 kernel-read=25 kernel-write=25" 'kernels over the link, against the reference'
    restate 0 "$(fact pci_path_rate 31.5)" 'link at (79|80)%'
    examine 1 "$h200 kernel-write=30" 'bandwidth/write, against the reference'
    # The H100's references are from a busy host, which must not lower its limit.
    awk -F, -v OFS=, '$9 ~ "^bandwidth/write/agent=gpu/.*/node=near$" && $20 == "bandwidth" && $23 {
        $23 = $24 = $25 = 30; $26 = "30 30 30 30 30" } 1' <(gzip -dc "$source_root/tests/compare/runs/h100-drifting/1.csv.gz") >slow.csv
    expect_exit 1 memlens health slow.csv
    expect_match out 'bandwidth/write, against the reference'
    # A sound card whose neighbours slowed every round of its link, each in its own way.
    expect_exit 3 memlens health "$source_root/tests/compare/runs/h100-busy/2.csv.gz"
    expect_match out 'the host was too restless to tell'
    examine 1 "$h200 kernel-read=12 kernel-write=12" 'kernels over the link'
    restate 1 "$(fact pci_path_rate 15.75)" 'pci_path_rate: 15.75'
    examine 0 'ats=1 lanes=1' 'link at (79|8.)%'
    examine 1 'ats=1 kernel-read=50' "kernels over the link, bandwidth/read, against the link's rate"
}

card() {
    examine 0 "$h200 power-limit=500" 'reference run; its power limit is lowered: 500 W of 700'
    examine 1 "$h200 memory-gib=120 multiprocessors=120 ecc=0" 'ecc: no.*gpu_memory_bytes.*multiprocessors: 120'
    examine 1 "$l4 memory-gib=16" 'gpu_memory_bytes'
    examine 1 'power-limit=200 loaded-clock=1200' 'power_limit: 200 \(expected 700\); sm_clock_loaded: 1200'
    examine 1 "$h200 sm-clock=1200" 'sm_clock: 1200 \(expected 1980\)'
    examine 1 "$h200 loaded-clock=600" "latency of the GPU's caches, against the reference"
    examine 1 throttle=0x40 'throttle_reasons: hardware-thermal'
    examine 1 "$h200 dram=3900" 'device memory, against the reference'
    examine 0 dram=2480 'memory at 74% .*physics alone'
    examine 1 dram=2340 'device memory, against the usual share'
    examine 1 "$l4 dram=220" 'device memory, against the usual share'
    examine 1 fault=stuck-bit 'failing in integrity'
}

doubts() {
    examine 0 '' 'limits from physics alone$'
    mv out live
    expect_exit 0 memlens health node.csv
    cmp out live
    restate 0 '/,expectation,/s/,pass,/,warn,/' 'unmet expectations'
    restate 3 '/,check,/s/,pass,/,skip,/' 'most checks were skipped.*the pattern test was skipped'
    restate 3 '/,fact.complete,/d' 'not a whole run'
    examine 3 'other-processes=1 taken-gib=12 dram=1500' 'memory is held on the card: 12.0 GiB.* process 4001'
    expect_match first 'the GPU was shared'
    examine 3 'taken-gib=12 dram=1500' '12.0 GiB.*no process in sight'
    examine 3 display-mib=500 'another process is using the GPU'
    examine 3 "$h200 mps=1 multiprocessors=32 dram=1500" 'MPS may grant only a part: multiprocessors'
    CUDA_VISIBLE_DEVICES='' examine 3 '' 'hides every GPU'
    examine 3 nvml=-1 'link to the host is not known'
    examine 3 confidential=2 'confidential computing'
    examine 0 "$h200 mig=1 memory-gib=18 multiprocessors=16 dram=500" 'a MIG slice, so'
    examine 1 'mig=1 remap-failed=1' 'row_remap: failed'
    examine 0 'integrated=1 dram=100' 'an integrated GPU, so'
    examine 1 'integrated=1 ecc-uncorrected=1' 'ecc_uncorrected: 1'
    examine 3 memory-clock=0 'pin rate of its memory is not known'

    # The newest run counts, whichever driver it had.
    examine 1 'started=1000000000 driver=590.1.1 remap-pending=1' 'row_remap: pending'
    mv node.csv then.csv
    examine 0 'started=1100000000 seed=2' ''
    expect_exit 0 memlens health node.csv then.csv
    expect_match out '^PASS .*newest run counts: 2004.* in node.csv'
    mv node.csv between.csv
    examine 1 'started=1200000000 seed=3 remap-failed=1' ''
    expect_exit 1 memlens health node.csv then.csv between.csv
    expect_equal "$(grep -c 'row_remap: failed.*newest run counts: 2008' out) $(wc -l <out)" '1 1'

    # fleet has the same limits, though its cards are all alike.
    simulated 'gpus=3 power-limit=200' run --device all --filter '^(fact|abi)/' -o capped.csv 2>err
    expect_exit 1 memlens fleet capped.csv
    expect_match out 'power_limit: 200'

    : >empty.csv
    expect_exit 3 memlens health between.csv empty.csv
    expect_equal "$(cut -c1-4 out | xargs)" 'NO V PASS'
    expect_exit 2 memlens health empty.csv
    expect_exit 2 memlens health between.csv --shuffle
    for file in "$source_root"/results/*.csv; do
        expect_exit 0 memlens health "$file"
        expect_match out "^PASS .*limits from the model's reference run"
    done
}

"$1"
