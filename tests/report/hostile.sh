# Text from a results file never becomes markup, a gnuplot expression or a command.
# shellcheck shell=bash source=tests/report/made-up.sh disable=SC2016 # the $ in single quotes is for awk
. "$(dirname "$0")/made-up.sh"

made_up >run.csv
made_up -v run=run2 -v gpus=2 >second.csv
made_up -v run=run3 >third.csv

# Short, so that no label cuts it before it has done its worst. gnuplot would find `mark` in PATH.
mkdir programs
printf '#!/bin/sh\necho ran >"%s/marked"\n' "$PWD" >programs/mark
chmod +x programs/mark
export PATH=$PWD/programs:$PATH
export PAYLOAD=$'`mark`<b id=x>&z;%n%s@a{/\\".system("mark")."\'$(mark)\t\n!mark\n]]></svg><script>\x01\xef\xbf\xbe'

# poison COLUMN HOW: adds the payload to that column of every row, or of every third, quoted as CSV.
poison() {
    change "NR % $2 == 0" 'text = $c["'"$1"'"] ENVIRON["PAYLOAD"]; gsub(/"/, "\"\"", text); $c["'"$1"'"] = "\"" text "\""'
}

expect_harmless() {
    [ ! -e marked ] || fail "$1 ran a command"
    ! grep -rE --include='*.html' --include='*.svg' '<script|<b |&z;' page.html figures || fail "$1 became markup"
    ! LC_ALL=C grep -E $'[`<>&@{\\\\%$!\'\x01]|\xef\xbf\xbe' figures/*.dat || fail "$1 reached gnuplot as it was"
    expect_equal "$(grep -c '<svg' page.html)" "$(grep -c '</svg>' page.html)"
}

# Without gnuplot the folder is still written, with exit 3.
drawn=0
command -v gnuplot >/dev/null || drawn=3

for column in $(head -n 1 run.csv | tr , ' '); do
    case $column in
    schema | revision | class | bytes | set_aside | better | value | low | high | samples | status) status=2 every=1 ;;
    run | host | arch | gpu | gpu_uuid | driver | toolkit | text | detail | flags) status=$drawn every=1 ;;
    *) status=$drawn every=3 ;;
    esac
    poison "$column" $every <second.csv >poisoned.csv
    expect_exit $status memlens report run.csv poisoned.csv -o page.html --figures figures
    [ $status = 2 ] || expect_harmless "$column"
done

# The text is shown, not dropped: in the title, in the trend, and from the file's name.
poison gpu 1 <second.csv >'<script>`mark`.csv'
expect_exit $drawn memlens report run.csv third.csv '<script>`mark`.csv' -o page.html --figures figures
expect_harmless "a third run"
expect_match page.html '<td>&lt;script&gt;`mark`\.csv'
expect_match figures/trend.dat 'Run 3: Model\?mark\?\?b id=x'
expect_match page.html 'gpu: NVIDIA Model → NVIDIA Model`mark`&lt;b'
expect_exit $drawn memlens report '<script>`mark`.csv' -o page.html --figures figures
expect_harmless "a lone run"
expect_match page.html '<title>memlens: Model`mark`&lt;b id=x&gt;&amp;z;%n%s'

for card in 1 2 3; do
    change 1 '$c["gpu_uuid"] = $c["run"] = "card'$card'"' <run.csv | poison host 1 >card$card.csv
done
for question in fleet series; do
    expect_exit $drawn memlens report card?.csv --as $question -o page.html --figures figures
    expect_harmless "a $question"
done
expect_match figures/cards.dat '^node.*script'

# Absurd numbers and long words cost at most their own rows.
for action in '$c["bytes"] = 0' '$c["bytes"] = "1e300"' '$c["set_aside"] = ""' '$c["low"] = -1' '$c["high"] = "1e300"' \
    '$c["value"] = $c["low"] = $c["high"] = $c["samples"] = 0' '$c["low"] = $c["high"] = ""' \
    'for (i = 0; i < 12; i++) $c["memory"] = $c["memory"] $c["memory"]'; do
    change 'NR % 2' "$action" <run.csv >absurd.csv
    report absurd.csv
    expect_no_match page.html '\b(nan|inf|NaN)\b'
done
