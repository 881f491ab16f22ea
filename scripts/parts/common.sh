# shellcheck shell=bash
# Sourced first by every script here.
set -euo pipefail

# shellcheck disable=SC2034 # for the scripts that source this file
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }
have() { command -v "$1" >/dev/null; }

# give_up STATUS MESSAGE
give_up() {
    say "$2"
    exit "$1"
}

# offer_help ARGUMENT...: on --help, prints the comment that opens the calling script, and exits.
offer_help() {
    local argument
    for argument; do
        if [[ $argument == -h || $argument == --help ]]; then
            sed -n '2,/^[^#]/s/^# \?//p' "$0"
            exit 0
        fi
    done
}

# quietly COMMAND...: shows the output only if the command fails.
quietly() {
    local output status=0
    output=$("$@" 2>&1) || status=$?
    ((status == 0)) || printf '%s\n' "$output" >&2
    return "$status"
}

# One for each core, and for each 2 GiB, which is what nvcc may take.
job_count() {
    local cores room
    cores=$(nproc)
    room=$(awk '$1 == "MemAvailable:" { print int($2 / 2097152) + 1 }' /proc/meminfo)
    echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((room && room < cores ? room : cores))}"
}
