#!/usr/bin/env bash
# Fuzzes the readers and what follows them, under the address and undefined-behaviour sanitizers. Needs clang with
# libFuzzer. The corpus and any crashing input stay in build-fuzz/.
# usage: tests/fuzz/run.sh [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/../.."

work=build-fuzz
flags=(-std=c11 -D_GNU_SOURCE -I. -g -O1)
base=(catalogue/catalogue.c table/{csv,row}.c support/*.c lib/statistics.c)
mkdir -p $work/corpus
cmake -DSYMBOL=embedded_style_sheet -DINPUT=report/style.css -DOUTPUT=$work/style.c -P cmake/EmbedFile.cmake
cmake -DSYMBOL=embedded_references -DINPUT=tests/harness/schema-1.csv -DOUTPUT=$work/references.c -P cmake/EmbedFile.cmake
verdicts=("$work/references.c" verdicts/*.c)
report=("$work/style.c")
for file in report/*.c; do
    [[ $file =~ /(files|folder|gnuplot)\.c$ ]] || report+=("$file")
done

clang "${flags[@]}" -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all tests/fuzz/results.c "${base[@]}" \
    table/{junit,read*,runs}.c "${verdicts[@]}" cli/{complain,judging}.c cli/print/[!t]*.c \
    "${report[@]}" -lm -ljansson -o $work/fuzz
clang "${flags[@]}" tests/compare/simulate.c "${base[@]}" -lm -ljansson -o $work/simulate

$work/simulate $work/seeds cards=3 repeats=2 cells=5 slow=1 >/dev/null
cat $work/seeds/*-1.csv $work/seeds/node3-2.csv >$work/corpus/fleet
head -n 6 $work/seeds/node1-1.csv | tr ',.' ';,' | iconv -t UTF-16 >$work/corpus/windows
head -n 6 $work/seeds/node1-1.csv | sed 's/[^,]*/"&"/g' >$work/corpus/quoted
for topic in bandwidth/ latency/ 'mixed.*persisting' 'alternate.*=16MiB' cost/ ',(check|expectation),'; do
    awk -f tests/report/made-up.awk | grep -E "^schema|fact/|$topic" | sed -n 1,40p >"$work/corpus/${topic//[^a-z]/}"
done
printf 'group/*,metric,5%%,why\n*,*,missing,"a, b"\n' >$work/corpus/accept
exec $work/fuzz $work/corpus -max_total_time="${1:-60}" -max_len=12000 -timeout=10 -close_fd_mask=1 -artifact_prefix=$work/
