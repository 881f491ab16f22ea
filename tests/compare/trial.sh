#!/usr/bin/env bash
# Usage: trial.sh verdicts|folders|noise|stored. `memlens drivers` on the simulated node, and real trials judged again.
# shellcheck source=tests/script.sh
source "$(dirname "$0")/../script.sh"
on_simulated_node
mkdir tmp
# Slower calls are fewer, and so quicker to simulate.
export TMPDIR=$PWD/tmp MEMLENS_SIMULATE='query-us=0.2 call-us=25'
with() { simulated "$MEMLENS_SIMULATE $1" "${@:2}"; }

# driver FOLDER RELEASE [WORDS]: as an installer leaves it. WORDS describe the node under that driver.
driver() {
    mkdir -p "$1"
    head -c 64 "$MEMLENS" >"$1/libcuda.so.$2"
    touch "$1/libnvidia-ptxjitcompiler.so.$2"
    echo "${3:-kernel-driver=580.1.1}" >"$1/simulate"
}
as_test() { MEMLENS_DRIVERS=$1 bash "$source_root/cmake/ctest/verdict.sh" drivers ./program; }
queries=(--preset quick --filter '^latency/classify/')
calls=(--preset quick --filter '^(latency/classify/|transfer/memcpy/from=pinned/.*MiB|allocation/(launch|stream))')

verdicts() {
    driver same 585.1
    driver slow 590.1 query-us=0.4
    driver both 595.1 'query-us=0.4 call-us=23.7'
    expect_exit 1 memlens drivers both slow same "${calls[@]}" -o trial
    expect_equal "$(cd trial && echo *)" '0-580.1.1.csv 1-585.1.csv 2-590.1.csv 3-595.1.csv'
    expect_match out '^  Against driver 580.1.1 .* kernel module, 580.1.1, was not part of the trial'
    expect_match out '^  585.1 +pass +no change'
    expect_match out '^  590.1 +fail +slows +590.1 .*: \+(99|10[01])\..% over 4 cells'
    expect_match out '^  595.1 +fail +slows +590.1 '
    expect_match out '^ +speeds up +595.1 .*: -[45]\..% over 2 cells'
    expect_match out "memlens drivers $PWD/slow --device 0 --preset quick --filter"
    expect_no_match out drain
    expect_equal "$(grep -c ',590.1,' trial/2-590.1.csv)" "$(($(wc -l <trial/2-590.1.csv) - 1))"
    expect_match trial/2-590.1.csv "fact/driver_library,.*,$PWD/slow/libcuda.so.590.1,"
    expect_equal "$(ls tmp)" ''

    # Any two of the files are paired, however their rows are sorted. Unpaired, 5% in a call would pass.
    { head -n 1 trial/2-590.1.csv && tail -n +2 trial/2-590.1.csv | sort -r; } >sorted.csv
    expect_exit 1 memlens compare trial/3-595.1.csv sorted.csv
    expect_match out 'slows .*: \+[45]\..% over 2 cells'
    sed 's/ paired=yes//' sorted.csv >unpaired.csv
    expect_exit 0 memlens compare trial/3-595.1.csv unpaired.csv
    # Without gnuplot the figures' data is still written, with exit 3.
    expect_exit "$(command -v gnuplot >/dev/null && echo 0 || echo 3)" memlens report trial -o trial.html --figures figures
    expect_match trial.html '3 drivers against 580.1.1'
    expect_match trial.html 'speeds up'
    expect_match figures/drivers.dat $'^step\t1\t.*\t"590.1"$'
    expect_match figures/drivers.dat $'^point\t2\t.*\t"595.1: -[45]'

    expect_exit 2 memlens drivers slow same "${queries[@]}" -o trial
    expect_match err 'trial/0-580.1.1.csv'
    expect_exit 1 memlens drivers slow "${queries[@]}" -o again --format accept
    mv out accept.csv
    expect_exit 0 memlens drivers slow "${queries[@]}" -o again --force --accept accept.csv
    driver slight 586.1 query-us=0.213
    expect_exit 1 memlens drivers slight "${queries[@]}" -o slight/out
    expect_exit 0 memlens drivers slight "${queries[@]}" -o slight/out --force --threshold 10
    expect_exit 1 memlens drivers slow slow "${queries[@]}" -o twice --format prometheus
    expect_equal "$(grep -v '^#' out | sort | uniq -d)" ''
    expect_match out '^memlens_card_info.command="drivers".*driver="590.1".*action="hold"'
    expect_exit 1 memlens drivers slow "${queries[@]}" -o again --force --format csv
    expect_match out ',regression,yes,.*,590.1,again/1-590.1.csv$'

    # Checks and device memory run under each.
    driver broken 596.1 'fault=wait-returns-early dram=2900'
    driver sound 597.1 fault=none
    others=(--preset quick --filter '^(copy/staged/pinned|bandwidth/(read|write)/agent=gpu/memory=device/hint=none/size=2GiB)')
    expect_exit 1 memlens drivers broken "${others[@]}" -o broken/out
    expect_match out 'breaks +newly failing in copy'
    expect_match out 'slows +bandwidth of device memory'
    expect_exit 1 with fault=wait-returns-early drivers same sound "${others[@]}" -o sound/out
    expect_match out '585.1 +fail +fails too'
    expect_match out '597.1 +pass +mends +597.1'

    # A card that has faults of its own condemns no driver.
    expect_exit 3 with ecc-uncorrected=1 drivers slow "${queries[@]}" -o unsound --format json
    expect_match out 'the card itself is not sound'
    expect_no_match out '"(drain|hold)"|MPS'

    # A hang is the driver's, unless the card gave the installed one no answer either.
    driver stuck 598.1 fault=hang
    expect_exit 1 memlens drivers stuck "${others[@]}" --timeout 2 -o stuck/out
    expect_match out '598.1 +fail +breaks +gpu_state: hung'
    expect_no_match out 'not sound'
    expect_exit 3 with fault=hang drivers stuck "${others[@]}" --timeout 2 -o stuck/out --force
    expect_match out 'the card itself is not sound'

    printf '#!/bin/sh\nexec %s %s "$@"\n' "${MEMLENS_EMULATOR:-}" "$MEMLENS" >program
    chmod +x program
    export MEMLENS_RUN_OPTIONS="${queries[*]}"
    expect_exit 77 as_test ''
    expect_exit 0 as_test same
    expect_equal "$(ls tmp)" ''
    expect_exit 1 as_test same:slow
    expect_match "$(sed -n 's/^the new run is kept in //p' out)/2-590.1.csv" fact/complete
}

folders() {
    one=(--case abi/layout/c)
    driver conda/cuda-compat 590.1
    ln -s libcuda.so.590.1 conda/cuda-compat/libcuda.so.1
    driver deb/usr/local/cuda-13.1/compat 590.2
    driver "odd [a:b] \$ORIGIN é/NVIDIA-Linux-x86_64-590.3" 590.3
    driver nameless 1
    printf 'nvidia-application-profiles-rc\0nvidia-application-profiles-590.4-rc' >>nameless/libcuda.so.1
    expect_exit 0 memlens drivers conda deb odd* nameless/ "${one[@]}"
    expect_equal "$(cd memlens-* && echo *)" '0-580.1.1.csv 1-590.1.csv 2-590.2.csv 3-590.3.csv 4-590.4.csv'

    # Each is refused before anything is measured, and the sound one is still tried.
    mkdir empty
    touch file.deb
    driver text 591.1 && echo libcuda.so.591.1 >text/libcuda.so.1
    driver foreign 591.2 && printf '\x15' | dd of=foreign/libcuda.so.591.2 bs=1 seek=18 conv=notrunc status=none
    driver no-jit 591.3 && rm no-jit/libnvidia-*
    driver other-jit 591.4 && mv other-jit/libnvidia-ptxjitcompiler.so.{591.4,580.1}
    driver two 591.5 && driver two 591.6
    driver refused 591.7 closed=1
    driver elsewhere 591.8 card=another
    driver ignored 591.9 && rm ignored/simulate
    expect_exit 3 memlens drivers empty file.deb absent text foreign no-jit other-jit two refused elsewhere ignored conda \
        "${one[@]}" -o some --all
    sed '/^driver /,$d' err >before
    for said in before out; do
        expect_match $said 'empty is not tried: it has no libcuda.so.1'
        expect_match $said 'file.deb is not tried: it is not a folder'
        expect_match $said 'absent is not tried: it cannot be read: No such file'
        expect_match $said 'text is not tried: .*libcuda.so.1 is not a shared library'
        expect_match $said 'foreign is not tried: its driver is for another machine, and this is (x86_64|aarch64)'
        expect_match $said ' no-jit is not tried: the JIT library'
        expect_match $said 'other-jit is not tried: the JIT library of its release'
        expect_match $said 'two is not tried: it has two drivers'
        expect_match $said 'refused is not tried: with kernel module 580.1.1, .*creating a context: cudaError'
        expect_match $said 'elsewhere is not tried: it gives GPU-'
        expect_match $said 'ignored is not tried: the worker loaded /simulated/libcuda.so.580.1.1 in its place'
    done
    expect_match out '^  590.1 +pass'
    expect_equal "$(cd some && echo *)" '0-580.1.1.csv 1-590.1.csv'

    expect_exit 2 memlens drivers empty -o none
    expect_exit 3 memlens drivers refused -o none
    expect_exit 3 with closed=1 drivers conda -o none
    expect_match err 'a GPU that works with the installed driver'
    expect_exit 2 memlens drivers -o none
    expect_exit 2 memlens drivers conda -o -
    expect_exit 2 memlens drivers conda --device all -o none
    expect_exit 2 memlens drivers {1..16} -o none
    [ ! -e none ] || fail 'a trial that measured nothing left a folder'
    expect_equal "$(ls tmp)" ''

    # A file in the way of a later driver costs the earlier ones nothing.
    mkdir taken && echo mine >taken/1-590.1.csv
    expect_exit 2 memlens drivers conda "${one[@]}" -o taken
    expect_equal "$(cd taken && echo * && cat ./*)" $'1-590.1.csv\nmine'

    # A signal leaves unfinished files, and no links.
    driver hanging 592.0 fault=hang
    "${emulator[@]}" "$MEMLENS" drivers hanging --preset quick --filter '^bandwidth/read/agent=gpu/memory=pinned' -o stopped 2>said &
    until grep -qs '^round 1' said || ! kill -0 $!; do sleep 0.02; done
    kill $!
    expect_exit 143 wait $!
    expect_match stopped/1-592.0.csv fact/trial,
    expect_no_match stopped/1-592.0.csv fact/complete
    expect_equal "$(ls tmp)" ''

    # A worker that gets another library than the first one did makes no row under that one's name.
    driver swapped 592.1
    cat >launcher <<'END'
#!/bin/sh
case ${LD_LIBRARY_PATH:-} in *memlens-driver-*) [ ! -e started ] || unset LD_LIBRARY_PATH && touch started ;; esac
END
    echo "exec ${MEMLENS_EMULATOR:-} \"\$@\"" >>launcher
    chmod +x launcher
    MEMLENS_EMULATOR=$PWD/launcher expect_exit 3 memlens drivers swapped "${one[@]}" -o swapped/out
    expect_match out 'the worker loaded /simulated/libcuda.so.580.1.1, and the run is of .*/libcuda.so.592.1'
}

noise() {
    driver copy 580.1.1
    driver slower 590.1 copy-in=52.1
    for seed in 1 2 3; do
        expect_exit 0 with "seed=$seed process-scatter=0.03 bursts=0.3 burst-seconds=3" drivers copy "${calls[@]}" -o "same-$seed"
        expect_match out 'no change'
        expect_exit 1 with "seed=$seed process-scatter=0.01" drivers slower "${calls[@]}" --rounds 5 -o "slower-$seed"
        expect_match out 'slows +bandwidth of copies over the link.*: -[456]\..% over'
    done
}

stored() {
    trials=$source_root/tests/compare/trials
    for trial in "$trials"/copy-*; do
        expect_exit 0 memlens compare "$trial"/0-* "$trial"/1-*
        expect_match out 'pass +no change'
    done
    expect_exit 1 memlens compare "$trials"/planted-wait/[01]-*
    expect_match out '^FAIL: 22 findings'
    expect_exit 1 memlens compare "$trials"/planted-allocation/[01]-*
    expect_match out 'slows .*allocation/allocate, memory=device: .* over 2 cells'
    expect_exit 0 memlens report "$trials/quick" -o quick.html
    expect_equal "$(grep -oE '<td>slows</td><td>[0-9.]+</td><td[^>]*>[^<]*memory=pageable' quick.html | grep -c '>590.48.01<')" 2
    expect_exit 1 memlens compare "$trials"/quick/[01]-*
    expect_match "$source_root/README.md" "$(grep -oE 'memory=pageable: .* over 2 cells$' out | sed 's/+/[+]/')"
    expect_exit 0 memlens compare "$trials"/quick/[12]-*
}

"$1"
