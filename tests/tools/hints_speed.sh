#!/usr/bin/env bash
# Measures the CPU time and memory of `memlens hints` on 25, 50 and 100 MB of PTX: many kernels as nvcc writes them, and
# one kernel that long, with a loop in every few lines. Needs nvcc and GNU time.
# usage: tests/tools/hints_speed.sh BUILD-FOLDER
set -euo pipefail

build=$(cd "${1:?usage: $0 BUILD-FOLDER}" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
nvcc -arch=sm_90 -lineinfo -ptx "$(dirname "$0")/../hints/spellings.cu" -o "$scratch/real.ptx"

many_kernels() {
    awk -v most="$1" '{ lines[NR] = $0 } END {
        for (copy = 0; bytes < most; copy++)
            for (i = 1; i <= NR; i++) {
                line = lines[i]
                sub(/\.entry /, "&copy" copy "_", line)
                sub(/load_in_callee/, "&" copy, line)
                print line
                bytes += length(line) + 1
            }
    }' "$scratch/real.ptx"
}

one_kernel() {
    awk -v most="$1" 'BEGIN {
        print ".version 8.0\n.target sm_90\n.entry k()\n{\ncreatepolicy.fractional.L2::evict_last.b64 %rd0;"
        for (i = 0; bytes < most; i++) {
            line = "L" i ":\nmov.b64 %rd" i + 1 ", %rd" i ";\nld.global.L2::cache_hint.b32 %r" i ", [%a], %rd" i + 1 ";\n@%p bra L" i ";"
            print line
            bytes += length(line) + 1
        }
        print "}"
    }'
}

# The median of three times, and the most memory of that one.
for shape in many_kernels one_kernel; do
    for megabytes in 25 50 100; do
        "$shape" "${megabytes}000000" >"$scratch/input.ptx"
        for _ in 1 2 3; do
            { command time -f '%U %S %M' "$build/memlens" hints "$scratch/input.ptx" >/dev/null; } 2>&1
        done | awk '{ print $1 + $2, $3 }' | sort -n |
            awk -v label="$shape $megabytes MB" 'NR == 2 { printf "%-20s %6.2f s %5d MiB\n", label, $1, $2 / 1024 }'
    done
done
