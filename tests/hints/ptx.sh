# PTX as people write it by hand: what is hinted, what is not, and what cannot be told.
# shellcheck shell=bash source=tests/hints/hints.sh
. "$(dirname "$0")/hints.sh"

# gives EXPECTED BODY: the kernel's accesses as "access hint", between semicolons.
gives() {
    kernel k "$2" >k.ptx
    listed k.ptx
    [ "$(cut -d' ' -f2- listed | paste -sd';')" = "$1" ] || fail "$2 did not give $1"
}

gives 'load persisting' "$last $load"
gives 'load streaming' "$last $first $load"
gives 'load unknown' "$load $last"
gives 'load unknown' "$last add.s64 %p, %p, %x; $load"
gives 'load unknown' "$last ld.param.b64 %p, [argument]; $load"
gives 'load unknown' "$last mov.b128 {%o, %p}, %wide; $load"
gives 'load none' "$last ld.global.b32 %r, [%a];"
gives 'load persisting' "mov.b64 %p, 1508705875169116160; $load"
gives 'load streaming' "mov.b32 %h, 0x12F00000; mov.b64 %p, {0, %h}; $load"
gives 'load persisting' 'ld.global.L2::evict_last.v8.f32 {%0, %1, %2, %3, %4, %5, %6, %7}, [%a];'
gives 'load none' 'ld.global.L2::evict_normal.v4.b64 {%0, %1, %2, %3}, [%a];'
gives 'load none' 'ld.global.L2::128B.b32 %r, [%a];'
gives 'load streaming;store streaming' 'ld.global.L1::no_allocate.b32 %r, [%a]; st.global.L1::no_allocate.b32 [%a], %r;'
gives 'atomic none;store none' 'st.b32 [%a], %r; atom.cas.b32 %r, [%a], 0, 1; ld.shared.b32 %r, [%a]; st.local.b32 [%a], %r;'

# Guards, jumps and blocks.
gives 'load unknown' "$last @%q $first $load"
gives 'load streaming' "$last @%q $first @%q $load"
gives 'load streaming' "$last @! %q $first @!%q $load"
gives 'load persisting' "$last @%q $first @!%q $load"
gives 'load unknown' "$last @%q $first setp.lt.s32 %q, %x, 0; @%q $load"
gives 'load persisting' "@%q $last @!%q $last $load"
gives 'load unknown' "$last again: $load $first @%q bra again;"
gives 'load persisting' "$last @%q bra over; $first ret; over: $load"
gives 'load persisting' "$last { .reg .b64 %p; $first } $load"
gives 'load streaming' "$last { .reg .b64 %o; $first } $load"
gives 'load persisting' "mov.b64 %p2, 0x14F0000000000000; { .reg .b64 %p<3>; mov.b64 %p2, 0; } ${load/\%p/%p2}"
gives 'load none' "mov.b64 %p3, 0x14F0000000000000; { .reg .b64 %p<3>; mov.b64 %p3, 0; } ${load/\%p/%p3}"
gives 'load unknown' "mov.b64 %v.x, 0x14F0000000000000; ld.param.v2.b64 %v, [argument]; ${load/\%p/%v.x}"

# Comments and strings hide nothing and add nothing.
gives 'load persisting' "$last // $first
/* $first
 $load */ .pragma \"$first\"; ld.global.L2::cache_hint.b32
   %r, /* ; */ [%a],
   %p;"

# A kernel has what its callees have, once, and says which it cannot see.
{
    kernel k 'call near, (); call.uni (result), far, (argument); call %pointer, (argument), prototype;'
    echo ".func near() { $last $load call near, (); } .extern .func far(); .func unused() { $first $load }"
} >calls.ptx
listed calls.ptx
expect_equal "$(paste -sd';' listed)" 'k call unknown;k call unknown;k load persisting'
expect_match out ',load,persisting,1,,,near,'
expect_match out ',call,unknown,1,,,a function pointer,'

# Inlined code has the kernel's own line, and the innermost that is not the toolkit's.
{
    kernel k "$last
.loc 1 7 3
.loc 2 40 5, function_name label, inlined_at 1 7 3
.loc 2 90 5, function_name label, inlined_at 2 40 5
.loc 3 11 5, function_name label, inlined_at 2 90 5
$load $load"
    printf '.file 1 "/src/my kernel.cu"\n.file 2 "/src/caf\\303\\251.h"\n.file 3 "/usr/local/cuda/include/header"\n'
} >lines.ptx
listed lines.ptx
expect_match out ',load,persisting,2,/src/my kernel.cu,7,.*,/src/café.h,90$'

# leads POINTER BODY: where the address %a comes from, with three arguments in %x, %y and %z.
leads() {
    kernel k "ld.param.b64 %x, [x]; ld.param.b64 %y, [y]; ld.param.b64 %z, [z+8]; $2 st.b32 [%a+4], 0;" |
        sed 's/k()/k(.param .b64 x, .param .u64 .ptr .align 1 y, .param .align 8 .b8 z[32])/' >k.ptx
    listed k.ptx
    expect_equal "$(grep ,store, out | cut -d, -f15)" "$1"
}
leads 1 'mad.wide.s32 %a, %i, 4, %y;'
leads 2+8 'shl.b64 %o, %x, 2; add.s64 %a, %o, %z;'
leads '0 or 1' 'add.s64 %a, %x, %y;'
leads '0 or 1' 'mov.b64 %a, %x; again: @%q bra done; mov.b64 %a, %y; bra again; done:'
leads '0 or unknown' 'ld.global.b64 %o, [%y]; add.s64 %a, %x, %o;'
leads '0 or unknown' 'shl.b64 %o, %y, 4; selp.b64 %a, %x, %o, %q;'
leads unknown 'ld.global.b64 %a, [%x];'
leads unknown 'mov.b64 {%l, %h}, %x; mov.b64 %a, {%l, %h};'
leads 2+24 'mov.b64 %s, z; mov.b64 %t, %s; ld.param.v2.b64 {%o, %a}, [%t+16];'
leads unknown 'mov.b64 %s, z; add.s64 %s, %s, 8; ld.param.b64 %a, [%s+16];'
leads unknown 'mov.b64 %a, z;'
leads variable 'cvt.u64.u32 %s, %i; cvta.shared.u64 %a, %s;'

# Each kernel has its own arguments in a callee that they share, also by way of a recursion.
{
    kernel idle ''
    passes() { echo "ld.param.b64 %a, [$1]; { .param .b64 p; st.param.b64 [p], %a; call f, (p); }"; }
    echo ".func f(.param .b64 v) { $(passes v) st.b32 [%a], 0; }"
    echo ".entry one(.param .b64 x, .param .b64 y) { $(passes y) } .entry two(.param .b64 x) { $(passes x) }"
    echo ".entry three(.param .b64 x) { $(passes x) call f, (other); }"
} >shared.ptx
listed shared.ptx
expect_equal "$(grep store out | cut -d, -f2,15 | paste -sd';')" 'one,1;two,0;three,0 or unknown'

# A library opens with a summary, and lists each sort of kernel once.
{
    kernel odd "$first $load"
    for i in {1..150}; do echo ".entry like$i() { $last $load }"; done
} >library.ptx
expect_exit 1 memlens hints library.ptx --expect '*=streaming'
expect_equal "$(head -n 1 out)" '151 kernels of 2 sorts'
expect_match out '^  persisting +150 +150$'
expect_equal "$(grep -c '^  load ' out)" 2
expect_match out '150 kernels are of this sort, named like1, .* and 145 more$'
expect_match out 'and 50 more, which'
listed library.ptx
expect_equal "$(wc -l <listed)" 151

# The toolkit's defects.
for row in 0x1400000000000000,fraction-ignored 0,host-property-lost 0xFD01234000000000,host-range-garbled; do
    kernel k "mov.b64 %p, ${row%,*}; $load" >defect.ptx
    expect_exit 0 memlens hints defect.ptx
    expect_match out "^${row#*,}: 1 access has the encoding"
done
kernel k "createpolicy.fractional.L2::evict_last.b64 %p, 0f3F000000; $load" >sound.ptx
expect_exit 0 memlens hints sound.ptx
expect_match out 'persisting .*8/16 of the accesses'
expect_no_match out defect

# Expectations.
{
    kernel _ZN4demo5scaleIfEEvPT_ "$last $load"
    echo ".entry _ZN4demo5scaleIdEEvPT_() { $last $load } .entry scale_more() { $load } .entry idle() { ret; }"
} >several.ptx
for met in scale=persisting demo::scale=evict_last '_ZN4demo5scaleIf*=persisting' 'd*::sc?le=persisting'; do
    expect_exit 0 memlens hints several.ptx --expect "$met"
    expect_match out '^PASS '
done
for unmet in scale=streaming scale=none cale=persisting 'scale*=persisting' scale_more=none idle=none; do
    expect_exit 1 memlens hints several.ptx --expect scale=persisting --expect "$unmet"
    expect_match out '^FAIL '
done
expect_exit 1 memlens hints several.ptx --expect 'scale*=persisting' --expect absent=none
expect_match out 'found in 2 of 3 kernels'
expect_match out '^  scale_more \(sm_90 PTX in several.ptx\) has 1 unknown$'
expect_match out '^FAIL absent=none: no kernel matches'
for bad in scale scale= =none scale=unknown scale=shared scale=persistent scale:{,x,-1,0x1,0+,+8,0+x,99999,0+99999}=none :0=none; do
    expect_exit 2 memlens hints several.ptx --expect "$bad"
    expect_match err '^memlens: --expect '
done
