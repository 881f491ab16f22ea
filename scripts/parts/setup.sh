# shellcheck shell=bash
# What scripts/run and scripts/test share: get what is missing, then build. docs/install.md has the settings.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
source "$root/scripts/parts/apt.sh"
source "$root/scripts/parts/conda.sh"

build=$(realpath --canonicalize-missing "${MEMLENS_BUILD_DIR:-$root/build}")
installer=${MEMLENS_INSTALL:-auto}
environment=${MEMLENS_ENVIRONMENT:-$root/.env}
if [[ -z ${MEMLENS_ENVIRONMENT:-} && $root == *[[:space:]]* ]]; then
    environment=${XDG_CACHE_HOME:-$HOME/.cache}/memlens/env
fi

declare -A apt_name=([cc]=gcc [c++]=g++ [make]=make [cmake]=cmake [hwloc]=libhwloc-dev [benchmark]=libbenchmark-dev
    [jansson]=libjansson-dev [zlib]=zlib1g-dev [cmocka]=libcmocka-dev [gnuplot]=gnuplot-nox)
declare -A loss=([cmocka]="the unit tests are left out" [gnuplot]="reports have no figures")

cmake_is_new_enough() {
    have cmake && { echo 3.25 && cmake --version | awk 'NR == 1 { print $3 }'; } | sort --version-sort --check=quiet
}

missing_libraries() {
    local scratch
    scratch=$(mktemp -d)
    cmake -S "$root/cmake/prerequisites" -B "$scratch" "${cmake_options[@]}" 2>/dev/null |
        sed -n 's/^-- missing: //p' || true
    rm -rf "$scratch"
}

# Sets `required` and `optional` to what is missing. Of the optional things, only those in `wanted` count.
take_stock() {
    local cc=${CC:-cc} cxx=${CXX:-c++} name others=()
    required=() optional=()
    have "${cc%% *}" || required+=(cc)
    have "${cxx%% *}" || required+=(c++)
    have make || [[ ${CMAKE_GENERATOR:-} == Ninja ]] || required+=(make)
    cmake_is_new_enough || required+=(cmake)
    if ((${#required[@]})); then
        others=(hwloc benchmark jansson zlib cmocka) # there is nothing to look for them with
    else
        mapfile -t others < <(missing_libraries)
    fi
    have gnuplot || others+=(gnuplot)
    for name in "${others[@]}"; do
        if [[ -z ${loss[$name]:-} ]]; then
            required+=("$name")
        elif [[ " ${wanted[*]} " == *" $name "* ]]; then
            optional+=("$name")
        fi
    done
}

# Sets `packages`.
name_for_apt() {
    local name
    packages=()
    for name; do packages+=("${apt_name[$name]}"); done
}

may_use() { [[ $installer == auto || $installer == "$1" ]]; }
in_environment() { [[ ${CONDA_PREFIX:-} == "$environment" ]]; }

enter_environment() {
    local specifications
    mapfile -t specifications < <(sed -n '/^dependencies:/,$s/^  - //p' "$root/environment.yml")
    conda_create "$environment" "${specifications[@]}" || give_up 3 "could not make the environment $environment"
    conda_enter "$environment"
}

get_required() {
    if [[ $installer == conda ]] || { may_use conda && [[ -f $environment/conda-meta/memlens-packages ]]; }; then
        enter_environment
    fi
    take_stock
    if ((${#required[@]})) && ! in_environment && may_use apt && apt_is_usable; then
        name_for_apt "${required[@]}"
        apt_install 60 "${packages[@]}" || say "apt could not install them"
        take_stock
    fi
    if ((${#required[@]})) && ! in_environment && may_use conda && conda_client >/dev/null; then
        enter_environment
        take_stock
    fi
    ((${#required[@]})) || return 0
    name_for_apt "${required[@]}" "${optional[@]}"
    give_up 3 "missing or too old: ${required[*]} (CMake must be 3.25 or later, Google Benchmark 1.7.1).
On Debian 12, Ubuntu 24.04 or later:
    sudo apt-get install --no-install-recommends ${packages[*]}
Elsewhere, or without root, put micromamba, mamba or conda on PATH and run:
    MEMLENS_INSTALL=conda $0"
}

# Each is tried once for a build folder, so that a machine without a network is not kept waiting on every run.
get_optional() {
    local name untried=() record=$build/optional-packages-tried
    for name in "${optional[@]}"; do
        grep -qsx "$name" "$record" || untried+=("$name")
    done
    if ((${#untried[@]})); then
        name_for_apt "${untried[@]}"
        if in_environment && conda_client >/dev/null; then
            say "installing from conda-forge: ${untried[*]}"
            conda_packages install "$environment" "${untried[@]}" 2>/dev/null || true
        elif may_use apt && apt_is_usable; then
            say "trying to install with apt: ${packages[*]}"
            apt_install 5 "${packages[@]}" 2>/dev/null || true
        else
            untried=()
        fi
    fi
    if ((${#untried[@]})); then
        mkdir -p "$build"
        printf '%s\n' "${untried[@]}" >>"$record"
        take_stock
    fi
    for name in "${optional[@]}"; do
        say "without $name ${loss[$name]}; to get it: sudo apt-get install ${apt_name[$name]}"
    done
}

# set_up OPTIONAL...
set_up() {
    wanted=("$@")
    [[ $installer =~ ^(auto|apt|conda|none)$ ]] ||
        give_up 2 "MEMLENS_INSTALL is '$installer'; the choices are auto, apt, conda and none"
    read -ra cmake_options <<<"${MEMLENS_CMAKE_OPTIONS:-}"
    get_required
    get_optional
}

# build_target TARGET
build_target() {
    local log=$build/build.log cache=$build/CMakeCache.txt
    # A cache from before the conda environment names the wrong compilers.
    if [[ -f $cache ]] && in_environment && ! grep -qF "=$environment/" "$cache"; then
        cmake_options+=(--fresh)
    fi
    mkdir -p "$build"
    cmake -S "$root" -B "$build" "${cmake_options[@]}" >"$log" 2>&1 || build_failed "$log"
    sed -n 's/^-- \(memlens: \)/\1/p' "$log" >&2
    say "building in $build"
    cmake --build "$build" --target "$1" --parallel "$(job_count)" >>"$log" 2>&1 || build_failed "$log"
}

build_failed() {
    grep -Ev '^(\[ *[0-9]+%\]|-- )' "$1" | tail -n 60 >&2 || true
    give_up 3 "the build failed; the whole log is $1"
}
