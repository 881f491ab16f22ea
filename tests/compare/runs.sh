# shellcheck shell=bash
# Sourced by the tests of compare and fleet, which plant faults in real runs of one H200.
# shellcheck disable=SC2016 # awk programs hold dollars
# shellcheck source=tests/script.sh
. "$(dirname "${BASH_SOURCE[0]}")/../script.sh"

# edit FILE PROGRAM: prints FILE after an awk program has seen each row, with fact/complete counted anew.
# In it, c["name"] is a column's number, is(REGEX) tests the case and metric, and scale(F) multiplies the figures.
edit() {
    awk -F, -v OFS=, '
        function is(pattern) { return ($c["case"] " " $c["metric"]) ~ pattern }
        function set(name, value) { $c[name] = value }
        function scale(factor,    n, i, each, list) {
            n = split($c["samples"], each, " ")
            for (i = 1; i <= n; i++) list = list (i > 1 ? " " : "") each[i] * factor
            set("samples", list); $c["value"] *= factor; $c["low"] *= factor; $c["high"] *= factor
        }
        NR == 1 { for (i = 1; i <= NF; i++) c[$i] = i; print; next }
        '"$2"'
        is("^fact/complete ") { set("value", rows + 1) }
        { print; rows++ }' "$1"
}

# edit_all FROM TO PROGRAM: the same for each file of a folder.
edit_all() {
    local file
    mkdir -p "$2"
    for file in "$1"/*.csv; do edit "$file" "$3" >"$2/${file##*/}"; done
}

# These print awk programs.
# fact NAME ANSWER
fact() { echo "is(\"^fact/$1 \") { set(\$c[\"text\"] == \"\" ? \"value\" : \"text\", \"$2\") }"; }
# slower PATTERN FACTOR: every round takes so many times as long.
slower() { echo "is(\"$1\") && is(\" (bandwidth|latency)\$\") { scale(\$c[\"better\"] == \"lower\" ? $2 : 1 / $2) }"; }
# status PATTERN STATUS
status() { echo "is(\"$1\") { set(\"status\", \"$2\") }"; }
# as_card N [HOST]: the run becomes another card's, on a host of its own unless one is given.
as_card() {
    echo "{ set(\"run\", \$c[\"run\"] \"$1\"); set(\"host\", \"node${2:-$1}\"); set(\"gpu_uuid\", \"GPU-$1\") }"
}
export new_driver='{ set("driver", "590.1") }' one_round='{ sub(/ rounds=[0-9]+/, "", $c["params"]) }'

# Patterns for is().
export dram='^bandwidth/copy/agent=gpu/memory=device/hint=none/size=2GiB '
export device='^bandwidth/.*agent=gpu/memory=(device|pool|vmm|compressible|ipc|managed|managed-pool)/'
export link='agent=gpu/memory=(pinned|write-combined|registered|huge-pages|host-vmm|host-pool|managed-host)/'
export queries='^latency/classify/.*memory=pageable'
export check='^classify/pointer/memory=vmm plural device$' answer='^abi/layout/c size_t size$'

# whole1.csv and whole2.csv are two default runs. first.csv and second.csv have a few hundred of their rows, of every
# sort and without quotes, which are quicker to edit.
for run in 1:first 2:second; do
    gzip -dc "$source_root/tests/compare/runs/h200/${run%:*}.csv.gz" >"whole${run%:*}.csv"
    edit "whole${run%:*}.csv" '/"/ || !is("^(fact/|abi/layout/c |classify/pointer/memory=vmm |latency/classify/|" \
        "bandwidth/(read|write|copy)/agent=.pu/memory=(device|pinned|registered)/hint=none/size=[0-9]*[MG]iB|" \
        "latency/chase/.*size=2GiB|persistence/mixed/.*=device/.*ptx/size=0.3L2/|transfer/memcpy/from.*=256MiB)") { next }' \
        >"${run#*:}.csv"
done

# cards FILE FOLDER COUNT [PER-HOST]: copies of a run, as FOLDER/1.csv and so on.
cards() {
    local card
    mkdir -p "$2"
    for ((card = 1; card <= $3; card++)); do
        edit "$1" "$(as_card $card $(((card - 1) / ${4:-1} + 1)))" >"$2/$card.csv"
    done
}

# The hosts that the text in the file out says to drain, worst first.
drained() { awk '$1 == "drain" { print $2 }' out | xargs; }
