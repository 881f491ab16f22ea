# Listings that a compiler gives too seldom to be asked for, and programs that fail, through stand-ins for the toolkit's.
# shellcheck shell=bash source=tests/hints/hints.sh
. "$(dirname "$0")/hints.sh"

mkdir bin temporary
export PATH=$scratch/bin:$PATH TMPDIR=$scratch/temporary
printf '\x50\xED\x55\xBA' >k.fatbin
stand_in() { printf '#!/bin/sh\n%s\n' "$2" >"bin/$1" && chmod +x "bin/$1"; }
# The cubin is a bare ELF header.
{ printf '\177ELF\2\1\1' && head -c 57 /dev/zero; } >bare.cubin
stand_in cuobjdump "case \$1 in -lelf) echo 'ELF file    1: k.sm_90.cubin' ;; -xelf) cp '$scratch/bare.cubin' k.sm_90.cubin ;; esac"
stand_in nvdisasm "cat '$scratch/listing'"

# gives HINT LINE...: of the kernel's one access.
gives() {
    {
        printf '.section .text.k,"ax"\n.type k,@function\n.other k,@"STO_CUDA_ENTRY"\nk:\n'
        printf '%s\n' "${@:2}" | sed '/:$/!s,.*,/*0000*/ & ;,'
    } >listing
    listed k.fatbin
    [ "$(<listed)" = "k load $1" ] || fail "${*:2} did not give $1"
}

set_last='UMOV UR5, 0x14f00000' read='LDG.E R0, desc[UR4][R2.64]'
gives persisting "$set_last" "$read"
gives none "$set_last" 'ULDC.64 UR4, c[0x0][0x208]' "$read"
gives unknown "$set_last" 'ULDC.64 UR4, c[0x0][0x210]' "$read"
gives unknown "$set_last" 'UNHEARD.OF UP0, UR5, UR9' "$read"
gives unknown "$set_last" 'UIMAD.WIDE UR4, UR8, UR9, URZ' "$read"
gives unknown "$set_last" 'LDG.E R0, desc[UR1][R2.64]'
gives streaming '@!P0 MOV R5, 0x12f00000' '@!P0 R2UR UR5, R5' "@!P0 $read"
gives unknown '@!P0 MOV R5, 0x12f00000' '@!P0 R2UR UR5, R5' 'ISETP.GE.AND P0, PT, R0, R1, PT' "@!P0 $read"
gives unknown '@!P0 MOV R5, 0x12f00000' '@!P0 R2UR UR5, R5' 'R2P PR, R0, 0x7f' "@!P0 $read"
gives streaming '@P0 MOV R5, 0x12f00000' '@P1 MOV R5, 0x12f00000' 'SEL R0, R1, RZ, P0' '.L_x_0:' '@P0 R2UR UR5, R5' "@P0 $read"
gives unknown '@P0 MOV R5, 0x12f00000' '@P1 MOV R5, 0x14f00000' '@P0 R2UR UR5, R5' "@P0 $read"
# shellcheck disable=SC2016 # a label is written so
gives unknown "$set_last" '.L_x_0:' "$read" 'UMOV UR5, 0x12f00000' '@P0 BRA `(.L_x_0)'

# A listing that ends early is no result.
stand_in nvdisasm "cat '$scratch/listing'; echo 'nvdisasm fatal   : Illegal instruction found' >&2; exit 1"
expect_exit 2 memlens hints k.fatbin
expect_match err 'k.fatbin: nvdisasm cannot read it: Illegal instruction found$'
stand_in nvdisasm "cat '$scratch/listing'; kill -KILL \$\$"
expect_exit 2 memlens hints k.fatbin
expect_match err 'nvdisasm crashed or was killed'
stand_in nvdisasm "kill -TERM \$PPID"
expect_exit 143 memlens hints k.fatbin
expect_equal "$(ls temporary)" ''
