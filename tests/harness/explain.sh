# `explain` describes every sort of case, and the command that it gives runs that case.
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"
on_simulated_node

memlens list --preset full --claims | awk -F'\t' '$3 && !seen[$3]++' >cases
(($(wc -l <cases) > 80)) || fail "the cases were not listed"
while IFS=$'\t' read -r id class claim source; do
    expect_exit 0 memlens explain "$id"
    grep -qF " $class. $claim" out || fail "$id lacks its class or claim"
    grep -qF -- "$source" out || fail "$id lacks its source"
done <cases

id=transfer/memcpy/both/from=pinned/to=device/size=64MiB/from-node=near
expect_exit 0 memlens explain $id
expect_match out '^  --method +memcpy +cudaMemcpyAsync$'
expect_match out '^  --from +pinned +cudaHostAlloc$'
expect_match out 'set by copies over the link.* in rounds'
expect_exit 0 bash -c "$(tail -n 1 out)"
expect_equal "$(tail -n +2 out | cut -d, -f9 | grep -v ^fact/ | sort -u)" $id

expect_exit 2 memlens explain window/limit
expect_match err '^  window/limit/bounds$'
expect_exit 2 memlens explain no/such
expect_match err "there is no case 'no/such'"
expect_exit 2 memlens explain
