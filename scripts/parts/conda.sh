# shellcheck shell=bash
# conda-forge environments, through whichever client is installed.

conda_client() {
    local client
    for client in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
        command -v "$client" && return
    done
    return 1
}

# conda_packages create|install PREFIX PACKAGE...
conda_packages() {
    quietly "$(conda_client)" "$1" --yes --quiet --prefix "$2" --override-channels --channel conda-forge "${@:3}" \
        </dev/null
}

# conda_create PREFIX PACKAGE...: does nothing if that environment was completed before, with the same packages.
conda_create() {
    local prefix=$1 record=$1/conda-meta/memlens-packages action=create
    shift
    [[ $(cat "$record" 2>/dev/null) != "$*" ]] || return 0
    [[ $prefix != *[[:space:]]* ]] || give_up 2 "conda's compilers do not work in a path with spaces: $prefix"
    conda_client >/dev/null || give_up 3 "micromamba, mamba or conda is needed to make $prefix"
    say "installing from conda-forge into $prefix"
    [[ ! -d $prefix/conda-meta ]] || action=install # `create` would wipe what is there
    conda_packages "$action" "$prefix" "$@" && echo "$*" >"$record"
}

# What `conda activate` does, without needing the client's shell hook.
conda_enter() {
    local script
    export CONDA_PREFIX=$1 PATH=$1/bin:$PATH CMAKE_PREFIX_PATH=$1${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
    # The packages' scripts are not written for strict mode.
    set +euo pipefail
    for script in "$1"/etc/conda/activate.d/*.sh; do
        # shellcheck disable=SC1090 # they come with the packages
        [[ ! -f $script ]] || source "$script" >/dev/null
    done
    set -euo pipefail
}
