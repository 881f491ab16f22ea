# Every format has the verdict, and a user's text stays text in it.
# shellcheck shell=bash source=tests/hints/hints.sh
. "$(dirname "$0")/hints.sh"
need jq

file=$'=1+1,"<b>\e[31m|.ptx' pattern=$'<a href="\\\n">'
{
    kernel k "$last
.loc 1 7 3
$load"
    printf '.entry idle() { ret; }\n.file 1 "@SUM(A1)\xFF.cu"\n'
} >"$file"
hints() { expect_exit 1 memlens hints "$file" --expect k=persisting --expect k=evict_last --expect '*=persisting' --expect "$pattern=none" --format "$1"; }

hints text
expect_no_match out $'\e'
hints markdown
expect_no_match out '[^\\]<'
expect_match out '^\| load \| persisting \| 1 \| '

hints csv
expect_equal "$(head -n 1 out)" file,kernel,symbol,architecture,form,access,hint,count,source,line,callee,detail,defect,argument,pointer,inlined_source,inlined_line
expect_no_match out '(^|,)"?[=@]'
expect_match out ',idle,idle,sm_90,PTX,,,0,,,,,,,,,$'
expect_match err 'FAIL \*=persisting: found in 1 of 2 kernels'

hints json
expect_equal "$(jq -r '.kernels[0].file' out)" "$file"
expect_equal "$(jq -c '[.verdict, .exit_status, (.expectations[] | .met, .matching), .kernels[.expectations[1].lacking[]].kernel]' out)" \
    '["fail",1,true,1,false,2,false,0,"idle"]'
expect_equal "$(jq -c '.kernels[0].accesses[] | [.access, .hint, .count, .line, .defect]' out)" '["load","persisting",1,7,null]'

hints prometheus
expect_match out '^memlens_status\{command="hints"\} 1$'
expect_match out '^memlens_accesses\{command="hints",hint="persisting"\} 1$'
expect_match out '^memlens_expectation_met\{command="hints",pattern="k",hint="persisting"\} 1$'
! command -v promtool >/dev/null || promtool check metrics <out

# An expectation on an argument is told from the same without one.
kernel k "ld.param.b64 %a, [x+8]; $last $load" | sed 's/k()/k(.param .b8 x[16])/' >struct.ptx
arguments=(struct.ptx --expect k=persisting --expect k:0=persisting --expect 'k:0+0=persisting')
expect_exit 1 memlens hints "${arguments[@]}" --format json
expect_equal "$(jq -c '[(.expectations[] | [.pattern, .argument, .byte, .met]), (.kernels[].accesses[] | .argument, .pointer)]' out)" \
    '[["k",null,null,true],["k",0,null,true],["k",0,0,false],0,"0+8"]'
expect_exit 1 memlens hints "${arguments[@]}" --format prometheus
expect_match out '^memlens_expectation_met\{command="hints",pattern="k",argument="0\+0",hint="persisting"\} 0$'

hints junit
junit_cases out
expect_match cases '^memlens hints\|k=persisting\|Passed$'
expect_match cases '^memlens hints\|\*=persisting\|Failure: found in 1 of 2 kernels$'
