# json, junit and prometheus, through their real readers: a record for every card, and text that stays text.
# shellcheck shell=bash source=tests/compare/runs.sh
. "$(dirname "$0")/runs.sh"
need jq promtool

mkdir old new
hostile='<b>&é\\\047 } 1 #'
for card in 1 2 3 4; do
    named="$(as_card $card) $card == 2 { set(\"host\", \"\\\"\\\"\\\"$hostile\\\"\") }"
    edit whole1.csv "$named" >old/$card.csv
    edit whole2.csv "$card == 2 && is(\"$device\") { scale(0.5) } $named" >new/$card.csv
done
host=$'"<b>&é\\\' } 1 #'
: >new/$'full\n\xFF"disk.csv'

for command in 'compare old new' 'fleet new' 'health new'; do
    read -ra words <<<"$command"

    expect_exit 1 memlens "${words[@]}" --format json
    expect_equal "$(jq -r '[.command, .verdict, .exit_status, .cards[].action] | join(" ")' out)" \
        "${words[0]} fail 1 drain rerun none none none"
    expect_equal "$(jq -r '.cards[0].host' out)" "$host"
    jq -e '.cards[0] | .pci_address == "0000:00:06.0" and (.causes[0].change | . > -55 and . < -48)' out >/dev/null ||
        fail "the first card is not described"

    expect_exit 1 memlens "${words[@]}" --format junit
    junit_cases out
    expect_equal "$(cut -d'|' -f3 cases | cut -d: -f1 | xargs)" 'Failure Error Passed Passed Passed'
    expect_equal "$(head -n 1 cases | cut -d'|' -f1,2)" "$host|GPU-2"

    expect_exit 1 memlens "${words[@]}" --format prometheus
    promtool check metrics <out || fail "promtool refuses it"
    expect_match out "^memlens_status\\{command=\"${words[0]}\"\\} 1$"
    expect_equal "$(awk '/^memlens_card_status/ { print $NF }' out | xargs)" '1 3 0 0 0'
    grep -qF $'host="\\"<b>&é\\\\\' } 1 #"' out || fail "the host is not escaped"
    expect_equal "$(sed 's/ [^ ]*$//' out | sort | uniq -d)" ''
done
expect_match out '^memlens_card_pin_ratio.*GPU-2.* 0\.(48|49)'

expect_exit 1 memlens health new --format markdown
expect_match out '^\| FAIL \| "\\<b\\>\\&é'
edit whole1.csv '{ set("host", "=1+1") }' >formula.csv
expect_exit 0 memlens health formula.csv --format csv
expect_match out "^'=1\\+1,0,.*,pass,reference,0\\.9[78]"
