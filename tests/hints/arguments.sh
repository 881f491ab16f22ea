# arguments.sh NVCC...: PTX and machine code lead each access back to its argument, and get the same verdicts.
# shellcheck shell=bash source=tests/hints/hints.sh
. "$(dirname "$0")/hints.sh"
nvcc=("$@") verdicts=$source_root/tests/hints/arguments.txt
need cuobjdump nvdisasm
mapfile -t expectations < <(sed 's/.* /--expect=/' "$verdicts")

judged() {
    expect_exit 1 memlens hints "$1" "${expectations[@]}"
    sed -En 's/^((PASS|FAIL) [^ ]*): found in . of 1 kernel$/\1/p' out | diff "$verdicts" - || fail "wrong verdicts on $1"
    expect_no_match out '^  [a-z]+ +unknown '
}

mkdir größe
cp "$source_root/tests/hints/arguments.cu" größe
"${nvcc[@]}" -arch=sm_80 -lineinfo -ptx größe/arguments.cu
judged arguments.ptx
expect_match out '^  tail_alone .* has persisting on only some of the accesses through argument 0$'
expect_match out '^  beside_memory .* has 1 persisting through argument 0; 1 unhinted cannot be traced'

line_of() { grep -n "$1" größe/arguments.cu | cut -d: -f1; }
places="/größe/arguments.cu:$(line_of ld.global.L2) inlined at line $(line_of 'KERNEL sound(')\$"
expect_match out "$places"
expect_match out "/größe/arguments.cu:$(line_of 'i).w') *\$"

codes=$("${nvcc[@]}" --list-gpu-code)
for options in sm_80 'sm_90 -rdc=true' sm_120; do
    [[ $codes == *${options% *}* ]] || continue
    # shellcheck disable=SC2086 # one has two words
    "${nvcc[@]}" -arch=$options -lineinfo -cubin arguments.ptx
    judged arguments.cubin
    expect_match out "$places"
done

[[ $codes == *sm_110* ]] || exit 0 # CUDA 13 and later
"${nvcc[@]}" -arch=sm_100 -fatbin größe/arguments.cu
expect_exit 0 memlens hints arguments.fatbin --expect two_qualifiers:0=streaming
expect_match out 'found in 2 of 2 kernels'
