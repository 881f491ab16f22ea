# shellcheck shell=bash
# Sourced by the tests of compare and fleet, whose first argument is the simulator. Its files hold no quotes.
# shellcheck source=tests/script.sh
. "$(dirname "${BASH_SOURCE[0]}")/../script.sh"

simulator=$1
simulate() { built "$simulator" "$1" cells=40 "${@:2}"; }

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

# Patterns for is().
export dram='^bandwidth/kernel1/agent=gpu/memory=device/.*2048MiB' check='^classify/pointer1 ' answer='^abi/detail2 '
