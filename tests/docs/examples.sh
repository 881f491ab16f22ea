# The manual's commands work as they are written, and its Python gives the figures that the README quotes.
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"
((${#emulator[@]} == 0)) || skip "the commands are run as a shell finds them"
need jq gnuplot
export CUDA_VISIBLE_DEVICES='' MEMLENS_REQUIRE_GPU=0 MEMLENS_LOCK_DIR=$scratch
PATH=$(dirname "$MEMLENS"):$PATH
references=("$source_root"/results/h100-*.csv)

# blocks LANGUAGE: the lines of the manual's code blocks in it.
blocks() { awk -v start="\`\`\`$1" '/^```/ { inside = $0 == start; next } inside' "$source_root"/{README.md,docs/*.md}; }

blocks sh | sed -n 's,^\(build/\)\?\(memlens .*\),\2,p' | sed 's/ *# .*//' | sort -u >commands
(($(wc -l <commands) > 20)) || fail "the manual's commands were not found"
while read -r command; do
    folder=$(mktemp -d -p .)
    if [[ $command == 'memlens run'* || $command == 'memlens list'* ]]; then
        few_cases='^fact/|^bandwidth/read/agent=cpu.*KiB'
        [[ $command != *--baseline* ]] || slowed <(memlens run --filter "$few_cases" 2>err) >"$folder/old.csv"
        # One that names no cases would measure for a minute. A build without CUDA has none of the GPU's cases.
        [[ $command =~ --(filter|kernel|from) ]] || command+=" --filter '$few_cases'"
        [[ ! $command =~ memory\ device|persistence|classify ]] || memlens list --filter ^classify/ >/dev/null 2>&1 || continue
    elif [[ $command == 'memlens hints'* ]]; then
        printf '.version 8.0\n.target sm_90\n.entry lookup(.param .b64 a) { ld.param.b64 %%a, [a]; ld.global.L2::cache_hint.b32 %%r, [%%a], 0x14F0000000000000; }\n' |
            tee "$folder/my_program" >"$folder/lookup.ptx"
        command=${command/\~\/.triton\/cache/.}
    else
        for name in runs nightly trial; do mkdir "$folder/$name" && cp "${references[@]}" "$folder/$name"; done
        for name in run old; do cp "${references[0]}" "$folder/$name.csv"; done
        sed -E 's/^1,[^,]*,/1,20990101T000000Z-00000000,/' "${references[0]}" >"$folder/new.csv"
    fi
    status=0
    (cd "$folder" && bash -o pipefail -c "$command") >out 2>err </dev/null || status=$?
    # Without a GPU, or with so few cards, some have no verdict.
    [[ $status = 0 || ($status =~ ^(3|77)$ && $command =~ health|fleet|tune|memory\ device|transfer|--from) ]] ||
        [[ $status = 2 && $command == *drivers* && $(<err) == *'/opt/driver-595 is not tried: it cannot be read'* ]] ||
        [[ $status = 2 && $command == *tune* && $(<err) == *CUDA* ]] || fail "'$command' exited with $status"
done <commands

for python in python3 /usr/bin/python3; do
    "$python" -c 'import pandas' 2>/dev/null || continue
    cp "${references[0]}" run.csv
    awk '/^```/ { inside = $0 == "```python"; next } inside' "$source_root/docs/results-format.md" | "$python" - >out
    expect_equal "$(tail -n +3 out | tr -s ' ' '\n' | grep -E '^[01]\.[0-9]{2}$' | sort -n | sed -n '1p;$p' | xargs)" '0.38 1.36'
    awk '/^```/ { inside = $0 == "```python"; next } inside' "$source_root/docs/formats.md" >pivot.py
    if memlens list --filter ^transfer/ >/dev/null 2>&1; then # a build without CUDA has no such axes
        expect_exit 0 "$python" pivot.py
        expect_equal "$(awk '$1 == "pinned" { print $3 }' out)" \
            "$(grep -F ',transfer/memcpy/from=pinned/to=device/size=64MiB/from-node=near,' run.csv | awk -F, '{ printf "%.1f", $23 }')"
    fi
    exit
done
skip "no Python has pandas"
