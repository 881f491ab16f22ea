# binaries.sh NVCC...: each sort of binary gives all of its kernels.
# shellcheck shell=bash source=tests/hints/hints.sh
. "$(dirname "$0")/hints.sh"
nvcc=("$@" -arch=sm_90 -lineinfo -cudart=none -Xcompiler=-fPIC)
need cuobjdump nvdisasm ar

# Two sources of one name, whose images cuobjdump names alike.
mkdir one two built temporary
export TMPDIR=$scratch/temporary
echo 'namespace demo { template <class T> __global__ void once(T *p, T *q) { *p = __ldcs(q); } template __global__ void once(int *, int *); }' >one/kernel.cu
echo 'static __global__ void plain(int *p) { *p = p[1]; } void *address = (void *)plain; int main() {}' >two/kernel.cu
for folder in one two; do "${nvcc[@]}" -c $folder/kernel.cu -o $folder/kernel.o; done
ar qc built/libkernels.a one/kernel.o two/kernel.o
"${nvcc[@]}" -shared one/kernel.o two/kernel.o -o built/libkernels.so
"${nvcc[@]}" -Xlinker=--unresolved-symbols=ignore-all one/kernel.o two/kernel.o -o 'built/-my program'
for file in built/*; do
    listed "$file"
    expect_equal "$(grep load listed | uniq -c | xargs)" '2 demo::once load streaming 2 plain load none'
    expect_match out ',sm_90,machine code,load,streaming,1,.*/one/kernel.cu,1,'
    expect_exit 0 memlens hints "$file" --expect once=streaming
    expect_exit 1 memlens hints "$file" --expect '*=streaming'
done

# A build folder also has links, and programs without device code.
ln -s libkernels.so built/libkernels.so.1
cp "$(type -P true)" built/host
listed built
expect_equal "$(grep -c 'once load streaming' listed)" 6
expect_exit 2 memlens hints built/host
expect_match err 'built/host has no CUDA kernels'

"$@" -fatbin -gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90a,code=sm_90a one/kernel.cu -o both.fatbin
listed both.fatbin --arch sm_90
expect_equal "$(tail -n +2 out | cut -d, -f4,5 | uniq)" 'sm_90a,machine code'
head -c 1000 both.fatbin >cut.fatbin
expect_exit 2 memlens hints cut.fatbin
expect_match err 'cut.fatbin: cuobjdump cannot read it: .'

# The toolkit's programs exit with 0 when their writes fail, as they do on a full disk.
cramped() { (trap '' XFSZ && ulimit -f 2 && memlens "$@"); }
expect_exit 2 cramped hints built/libkernels.so --expect '*=streaming'
expect_match err 'may be cut short; give TMPDIR more room'

# So what they leave is checked too: here a listing that ends after its first instruction, and half a cubin.
mkdir cutting
cut_short() {
    printf '#!/bin/sh\n"%s" "$@" %s\n' "$(command -v "$1")" "$2" >"cutting/$1" && chmod +x "cutting/$1"
    PATH=$scratch/cutting:$PATH expect_exit 2 memlens hints both.fatbin --expect once=streaming
    expect_match err "$3"
}
cut_short nvdisasm '| sed /0000.*\\\;/q' "nvdisasm's listing is cut short"
cut_short cuobjdump '&& find . -name "*.cubin" -exec truncate -s 1000 {} +' 'as cuobjdump wrote it, is cut short'

mkdir half
ln -s "$(command -v cuobjdump)" half
expect_exit 2 env PATH="$scratch/half" "$MEMLENS" hints both.fatbin
expect_match err 'needs nvdisasm, which is not on PATH'
expect_equal "$(ls temporary)" ''
