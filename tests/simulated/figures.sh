# shellcheck shell=bash
# Sourced by the tests that hold a run's rows to the node that was described.
# shellcheck source=tests/script.sh
source "$(dirname "${BASH_SOURCE[0]}")/../script.sh"
on_simulated_node

# count FILE REGEX
count() { grep -Ec -- "$2" "$1" || true; }

# expect_rate FILE CASE-REGEX GB/S: there are such cases, and each one's bandwidth is within 3% of that.
expect_rate() {
    awk -F, -v cases="^($2)" -v rate="$3" '
        $9 ~ cases && $20 == "bandwidth" { seen++; if ($23 < 0.97 * rate || $23 > 1.03 * rate) { print $9, $23; wrong++ } }
        END { exit !seen || wrong }' "$1" >err || fail "$2 in $1 is not at $3 GB/s"
}

# expect_json FILTER VALUE: what jq makes of the file out.
expect_json() { expect_equal "$(jq -c "$1" out)" "$2"; }
