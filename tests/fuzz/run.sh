#!/usr/bin/env bash
# Fuzzes the readers and what follows them, under the address and undefined-behaviour sanitizers. Needs clang with
# libFuzzer, and for `code` also nvcc and nvdisasm. The corpus and any crashing input stay in build-fuzz/.
# usage: tests/fuzz/run.sh [SECONDS [results|code]]
set -euo pipefail
cd "$(dirname "$0")/../.."

target=${2:-results}
work=build-fuzz/$target

# Small pieces of real runs, each with its facts.
prepare_results() {
    local runs=(results/*.csv) topic
    grep -hE '^schema|,bandwidth/read/.*memory=device/hint=none/size=2GiB,|,fact/gpu' "${runs[@]}" >"$work/corpus/fleet"
    head -n 6 "${runs[0]}" | tr ',.' ';,' | iconv -t UTF-16 >"$work/corpus/windows"
    head -n 6 "${runs[0]}" | sed 's/[^,]*/"&"/g' >"$work/corpus/quoted"
    head -n 20 "${runs[0]}" | gzip >"$work/corpus/packed"
    for topic in bandwidth/ latency/ 'mixed.*persisting' transfer/ cost/ ',(check|expectation),'; do
        grep -E "^schema|,fact/(l2|memory|bus|pci_link)|$topic" "${runs[0]}" | sed -n 1,30p >"$work/corpus/${topic//[^a-z]/}"
    done
    printf 'group/*,metric,5%%,why\n*,*,missing,"a, b"\n' >"$work/corpus/accept"
}

# A seed for each function, as PTX and as machine code.
prepare_code() {
    nvcc -arch=sm_90 -lineinfo -ptx tests/hints/spellings.cu -o "$work/seeds.ptx"
    nvcc -arch=sm_90 -lineinfo -cubin "$work/seeds.ptx" -o "$work/seeds.cubin"
    awk -v stem="$work/corpus/ptx" '/\.entry|\.func/ { file = stem NR; print ".version 8.0\n.file 1 \"k.cu\"" >file }
        file { print >file }' "$work/seeds.ptx"
    nvdisasm --print-code --print-line-info-inline "$work/seeds.cubin" |
        awk -v stem="$work/corpus/listing" '/\.section/ { file = stem NR } file && !/NOP/ { $1 = $1; print >file }'
}

mkdir -p "$work/corpus"
"prepare_$target"
CC=clang CXX=clang++ cmake -S . -B build-fuzz/build -DMEMLENS_CUDA=OFF -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_{C,CXX}_FLAGS='-g -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all' >/dev/null
cmake --build build-fuzz/build --target "fuzz_$target" --parallel "$(nproc)" >/dev/null
exec "build-fuzz/build/tests/fuzz/fuzz_$target" "$work/corpus" \
    -max_total_time="${1:-60}" -max_len=12000 -timeout=10 -close_fd_mask=1 -artifact_prefix="$work/"
