# Sourced by the tests of report: made-up runs, and ways to read a page.
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"

# made_up [-v SETTING=VALUE...]
made_up() { awk "$@" -f "$source_root/tests/report/made-up.awk"; }

# copies FOLDER [SETTING=VALUE...]: nights or cards from the made-up run. Unless told otherwise, device memory loses.
copies() {
    mkdir "$1"
    made_up -v run=run1 | awk -f "$source_root/tests/report/copies.awk" folder="$1" cases='^bandwidth.*memory=device.*=(256|1024)MiB' "${@:2}" -
}

# change CONDITION ACTION: edits a run on standard input with awk, in which $c["name"] is a column.
change() {
    awk -F, -v OFS=, -v CONVFMT=%.12g "NR == 1 { for (i = 1; i <= NF; i++) c[\$i] = i } NR > 1 && ($1) { $2 } 1"
}

# with_path FOLDER ARGUMENT...: a report that finds no programs but those in the folder.
with_path() {
    local folder=$PWD/$1 runner=("${emulator[@]}")
    shift
    ((${#runner[@]} == 0)) || runner[0]=$(command -v "${runner[0]}")
    PATH=$folder "${runner[@]}" "$MEMLENS" report "$@"
}

# A finding becomes one line.
keep_words() {
    sed -e '/<svg/,/<\/svg>/d' -e '/<div class=finding>/{:a;/<\/div><\/div>/!{N;ba};s/\n//g}' \
        -e 's/<\/t[dh]>/|/g' -e 's/<[^>]*>//g' -e "s/&\(#39\|apos\);/'/g" page.html >words
}

# report ARGUMENT...: leaves the page in page.html, and its words, without figures or markup, in words.
report() {
    expect_exit 0 memlens report "$@" -o page.html
    keep_words
}

# The same without gnuplot, which takes most of the time.
report_words() {
    expect_exit 0 with_path nothing "$@" -o page.html
    keep_words
}

need_gnuplot() { command -v gnuplot >/dev/null || skip "no gnuplot"; }

# record FILE KIND X Y: the value of that record of a figure's data.
record() { awk -F'\t' -v kind="$2" -v x="$3" -v y="$4" '$1 == kind && $4 == x && $5 == y { print $6 }' "$1"; }
