#!/usr/bin/env bash
# Fuzzes the readers and what follows them, under the address and undefined-behaviour sanitizers. Needs clang with
# libFuzzer, and for `code` also nvcc and nvdisasm. The corpus and any crashing input stay in build-fuzz/.
# usage: tests/fuzz/run.sh [SECONDS [results|code]]
set -euo pipefail
cd "$(dirname "$0")/../.."

target=${2:-results}
work=build-fuzz/$target
flags=(-std=c11 -D_GNU_SOURCE -I. -g -O1)
base=(base/catalogue/{catalogue,defects}.c base/table/{csv,row}.c base/support/*.c libmemlens/src/statistics.c)
sources=(base/table/{junit,read_lines}.c cli/complain.c cli/print/{format,page}.c)

prepare_results() {
    local file topic
    cmake -DSYMBOL=embedded_style_sheet -DINPUT=analysis/report/style.css -DOUTPUT="$work/style.c" -P cmake/EmbedFile.cmake
    cmake -DSYMBOL=embedded_references -DINPUT=tests/harness/schema-1.csv -DOUTPUT="$work/references.c" -P cmake/EmbedFile.cmake
    sources+=("$work"/{style,references}.c base/table/{read,read_fields,read_table,runs,traits,migrate,unpack}.c analysis/verdicts/*.c cli/judging.c
        cli/print/{compare*,decision,fleet,health,json,junit,prometheus}.c)
    for file in analysis/report/*.c; do
        [[ $file =~ /(files|folder|gnuplot)\.c$ ]] || sources+=("$file")
    done

    clang "${flags[@]}" tests/compare/simulate.c "${base[@]}" -lm -ljansson -o "$work/simulate"
    "$work/simulate" "$work/seeds" cards=3 repeats=2 cells=5 slow=1 >/dev/null
    cat "$work"/seeds/*-1.csv "$work/seeds/node3-2.csv" >"$work/corpus/fleet"
    head -n 6 "$work/seeds/node1-1.csv" | tr ',.' ';,' | iconv -t UTF-16 >"$work/corpus/windows"
    head -n 6 "$work/seeds/node1-1.csv" | sed 's/[^,]*/"&"/g' >"$work/corpus/quoted"
    for topic in bandwidth/ latency/ 'mixed.*persisting' 'alternate.*=16MiB' cost/ ',(check|expectation),'; do
        awk -f tests/report/made-up.awk | grep -E "^schema|fact/|$topic" | sed -n 1,40p >"$work/corpus/${topic//[^a-z]/}"
    done
    printf 'group/*,metric,5%%,why\n*,*,missing,"a, b"\n' >"$work/corpus/accept"
}

# A seed for each function, as PTX and as machine code.
prepare_code() {
    sources+=(analysis/binaries/*.c cli/print/hints*.c)
    nvcc -arch=sm_90 -lineinfo -ptx tests/hints/spellings.cu -o "$work/seeds.ptx"
    nvcc -arch=sm_90 -lineinfo -cubin "$work/seeds.ptx" -o "$work/seeds.cubin"
    awk -v stem="$work/corpus/ptx" '/\.entry|\.func/ { file = stem NR; print ".version 8.0\n.file 1 \"k.cu\"" >file }
        file { print >file }' "$work/seeds.ptx"
    nvdisasm --print-code --print-line-info-inline "$work/seeds.cubin" |
        awk -v stem="$work/corpus/listing" '/\.section/ { file = stem NR } file && !/NOP/ { $1 = $1; print >file }'
}

mkdir -p "$work/corpus"
"prepare_$target"
clang "${flags[@]}" -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all "tests/fuzz/$target.c" "${base[@]}" \
    "${sources[@]}" -lm -ljansson -lz -o "$work/fuzz"
exec "$work/fuzz" "$work/corpus" -max_total_time="${1:-60}" -max_len=12000 -timeout=10 -close_fd_mask=1 -artifact_prefix="$work/"
