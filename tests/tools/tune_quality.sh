#!/usr/bin/env bash
# memlens_tune and `memlens tune` on ten workloads or the given ones, each timed again beside an exhaustive search.
# Usage: tests/tools/tune_quality.sh build/memlens build/tests/tools/exhaustive ['PATTERN HOT TRAFFIC']...
set -euo pipefail
memlens=$1 exhaustive=$2 workloads=("${@:3}")
((${#workloads[@]})) || workloads=('sweep 2 256' 'sweep 8 256' 'sweep 16 512' 'sweep 24 256' 'sweep 40 256' 'sweep 200 512'
    'gather 8 128' 'gather 20 256' 'gather 64 256' 'gather 1024 256')

# The chosen setting in the words that `exhaustive` takes.
chosen() {
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
        $column["case"] ~ /\/chosen$/ {
            split($column["params"], p, /[ =]/)
            variant = (p[4] == "traffic") + 2 * (p[4] == "hot") + 3 * (p[4] == "both")
            print $column["set_aside"], p[6], p[8], (p[10] == "streaming"), variant
        }'
}

echo "| Workload, hot set / traffic in MiB | Function: seconds, speed-up, best | Command: seconds, speed-up, best |"
echo "|---|---|---|"
for workload in "${workloads[@]}"; do
    read -r pattern hot traffic <<<"$workload"
    read -r function_seconds function_setting < <("$exhaustive" "$pattern" "$hot" "$traffic")
    start=$EPOCHREALTIME
    command_setting=$("$memlens" tune --pattern "$pattern" --hot "${hot}MiB" --traffic "${traffic}MiB" -o - 2>/dev/null | chosen)
    command_seconds=$(awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { printf "%.2f", end - start }')
    read -ra settings <<<"$function_setting $command_setting"
    read -ra judged <<<"$("$exhaustive" "$pattern" "$hot" "$traffic" "${settings[@]}")"
    echo "| $pattern $hot / $traffic | $function_seconds, ${judged[0]}, ${judged[1]} | $command_seconds, ${judged[2]}, ${judged[3]} |"
done
