# A results file gives the same verdicts however it was saved, and a damaged one is refused with its line.
# shellcheck shell=bash disable=SC2016 # awk programs hold dollars
# shellcheck source=tests/compare/runs.sh
. "$(dirname "$0")/runs.sh"

mkdir a
mv first.csv a
edit second.csv "is(\"$dram\") { scale(0.9) } is(\"$check\") { set(\"status\", \"fail\"); set(\"detail\", \"9 µs\") }" >edited.csv
# The measurements come first, and a row with a detail last.
{ head -n 1 edited.csv && grep ,measurement, edited.csv && grep -v '^schema\|,measurement,\|µs' edited.csv && grep µs edited.csv; } >new.csv
last=$(wc -l <new.csv)
expect_exit 1 memlens compare a new.csv --format csv --strict
mv out expected

# Each takes the saved form on standard input.
same() {
    cat >saved.csv
    expect_exit 1 memlens compare a saved.csv --format csv --strict
    cmp -s out expected || fail "the verdicts differ: $(diff expected out | head -n 5)"
}
refused() {
    cat >saved.csv
    expect_exit 2 memlens compare a saved.csv
    expect_match err "^memlens: saved.csv:$1"
}
columns() { awk -F, -v OFS=, "$1 { print }" new.csv; }
header=$(head -n 1 new.csv)

{ printf '\xEF\xBB\xBF' && cat new.csv; } | same
for encoding in UTF-16 UTF-16LE UTF-16BE LATIN1; do sed 's/$/\r/' new.csv | iconv -f UTF-8 -t $encoding | same; done
tr '\n' '\r' <new.csv | same
columns '{ for (i = 1; i <= NF; i++) if ($i == "") $i = "NaN" }' | same # pandas, with na_rep
columns 'NR > 1 { $1 = "\"" NR - 1 "\"," $1 }' | same                   # R's write.table, with row names
columns '{ for (i = 1; i <= NF; i++) $i = "\"" $i "\"" }' | tr , ' ' | refused '1: the columns are separated by spaces'
columns '{ for (i = 0; i < 1024; i++) $0 = $0 ",x" i }' | refused '1: the line is over the limit of 1024 columns'
# Whatever the length of what comes first, a character of four bytes is then cut by the end of a block.
for title in a ab; do
    { echo "$title$(printf '😀%.0s' {1..20000})" && cat new.csv; } | iconv -f UTF-8 -t UTF-16 | same
done
head -c -1 new.csv | same
tr , '\t' <new.csv | same
columns '{ for (i = 23; i <= 25; i++) sub(/\./, "#", $i) }' | tr ',#' ';,' | same
columns '{ for (i = 23; i <= 26; i++) { gsub(/\./, ",", $i); $i = "\"" $i "\"" } }' | same
{ echo "$header" && tail -n +2 new.csv | sort -r; } | same
columns '{ kept = $1; $1 = $30; $30 = kept; $31 = NR == 1 ? "remarks" : "x" }' | same
columns 'NR == 1 { $0 = toupper($0); gsub(/_/, " ") }' | same
columns '{ for (i = 1; i <= NF; i++) $i = $i == "" ? "NA" : "\"" $i "\""; $0 = "\"" (NR > 1 ? NR : "") "\"," $0 }' | same
columns 'NR > 1 { $1 = "1.0"; $10 = $10 ".0"; if ($17) $17 = sprintf("%.9E", $17) }' | same
sed 's/,/ , /g' new.csv | same
sed 's/,$//' new.csv | same
{ printf 'sep=,\nNightly "results, by metric\n\n' && sed 's/$/\n\n,,,/' new.csv; } | same
{ head -n 30 new.csv && printf '\xEF\xBB\xBFPart two\n' && sed 2,30d new.csv | tr , ';'; } | same

cut -d, -f1-28,30 new.csv | refused "1: .*missing the column 'status'"
cut -d, -f2- new.csv | refused "1: .*missing the column 'schema'"
columns 'NR == 1 { $31 = "Value" }' | refused "1: .*two columns named 'value'"
sed 9p new.csv | refused '10: duplicate row.* at saved.csv:9 '
columns 'NR == 5 { $1 = 2 }' | refused '5: .*schema 2.*newer memlens'
head -c -12 new.csv | refused "$last: the row is cut off"
head -c -8 new.csv | refused "$last: the row is cut off"
sed '7s/,.*//' new.csv | refused '7: the row is cut off'
sed '7s/,[^,]*,[^,]*,[^,]*$//' new.csv | refused '7: the row is cut off'
sed '7s/$/"open/' new.csv | refused '7: .*cut off inside quotes'
sed '7s/$/"a"b/' new.csv | refused '7: text follows a closing quote'
sed '7s/$/,surplus/' new.csv | refused '7: the row has 31 fields'
columns 'NR == 7 { $23 = "\"3,046\"" }' | refused "7: '3,046' could be a decimal or thousands"
for number in '"3,046.5"' '12 GB/s' inf 1e999 0x10; do
    columns "NR == 7 { \$23 = \"${number//\"/\\\"}\" }" | refused '7: value is .*not a plain number'
done
columns 'NR == 7 { sub(/\./, "", $23) }' | refused '7: .*dropped the decimal point'
columns 'NR == 7 { $26 = "1 2 x" }' | refused '7: samples holds'
columns 'NR == 7 { $29 = "ok\033" }' | refused "7: status is 'ok\?', which is none of: pass, "
columns 'NR == 7 { $9 = "" }' | refused '7: case is empty'
columns 'NR == 7 { $7 = "3.0" }' | refused "7: .* has driver '3.0' here"
LC_ALL=C sort new.csv | refused '1: not a memlens results file'
printf 'name,age\nx,3\n' | refused '1: not a memlens results file'
refused '1: .*it is empty' </dev/null
echo "$header" | refused '1: .*no rows'
head -c 99 /dev/zero | refused '[0-9]+: .*not text'

letters() { head -c "$1" /dev/zero | tr '\0' "${2:-x}"; }
{ head -n 2 new.csv | head -c -1 && letters 70000; } | refused '2: over the limit of 64 KiB'
letters 2000000 | refused '1: the line is over the limit of 1 MiB'
{ head -n 2 new.csv | head -c -1 && letters 2000 ,; } | refused '2: .*limit of 1024 columns'
columns 'NR == 7 { for (i = 0; i < 1025; i++) $26 = $26 " 1" }' | refused '7: .*limit of 1024 samples'
truncate -s 5G saved.csv
expect_exit 2 memlens compare a saved.csv
expect_match err 'over the limit of 4 GiB'

# Running out of memory is no fault of the input.
if ((${#emulator[@]} == 0)) && (ulimit -v 40000 && memlens compare a second.csv >/dev/null 2>&1); then
    awk -F, -v OFS=, 'NR == 1 { print } NR == 2 { id = $9; for (i = 0; i < 200000; i++) { $9 = id i; print } }' new.csv >large.csv
    for command in 'compare large.csv large.csv' 'fleet large.csv' 'health large.csv' 'report large.csv -o page.html'; do
        # shellcheck disable=SC2086 # the words of a command
        (ulimit -v 40000 && expect_exit 3 memlens $command)
        expect_match err 'out of memory'
    done
fi
