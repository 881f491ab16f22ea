# At a person's terminal `run` saves its rows and shows them, and `health` wraps its lines. Programs get neither.
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"
on_simulated_node
need script setsid

# at_terminal STATUS COMMAND: in an empty folder, with what the terminal showed in out.
at_terminal() {
    rm -rf here
    mkdir here
    expect_exit "$1" env -C here SHELL=/bin/sh script --quiet --return --command "$2" /dev/null </dev/null
    sed -i 's/\r$//' out
}
run="${MEMLENS@Q} run"
cell='--case bandwidth/read/agent=gpu/memory=device/hint=none/size=2GiB'
export MEMLENS_SIMULATE='dram=3000 scatter=0 process-scatter=0 run-scatter=0 gpu-scatter=0'

at_terminal 0 "$run --preset quick"
saved=$(ls here)
expect_match "here/$saved" ',fact/complete,'
expect_match out "^results: $saved$"
expect_match out '^  device memory, read +2 GiB +(299[0-9]|3000) +3352 +(89|90)%$'
expect_no_match out 'schema,run,'

at_terminal 0 "$run $cell"
expect_match out '^ +(299[0-9]|3000) GB/s$'
cp here/*.csv old.csv
at_terminal 0 "$run $cell --baseline ../old.csv"
expect_match out '^PASS'
expect_match here/memlens-*.csv ',fact/complete,'

at_terminal 1 "MEMLENS_SIMULATE=fault=stuck-bit $run --case integrity/pattern"
expect_match out '^  fail +integrity/pattern'
at_terminal 2 "$run --filter nothing"
expect_equal "$(ls here)" ''

# Without a controlling terminal, as for a task of Open MPI, someone is collecting the rows.
for command in "$run $cell -o -" "$run $cell | cat" "setsid --wait $run $cell"; do
    at_terminal 0 "$command"
    expect_match out 'schema,run,' # in a pipe, the progress bar may share its line
    expect_equal "$(ls here)" ''
done
at_terminal 0 "$run $cell -o -"
expect_no_match out $'\033'
at_terminal 0 "$run $cell -o mine.csv"
expect_equal "$(ls here)" mine.csv
expect_no_match out '^bandwidth,'

health="env -u COLUMNS ${MEMLENS@Q} health ${source_root@Q}/results"
for command in "$health | cat" "setsid --wait $health"; do
    at_terminal 0 "$command"
    expect_equal "$(cut -c 1-5 out)" $'PASS \nPASS '
done
mv out lines
at_terminal 0 "$health"
expect_no_match out '^.{121}'
expect_equal "$(grep -c '^[^ ]' out)" 2
expect_equal "$(tr -d ' \n' <out)" "$(tr -d ' \n' <lines)"
