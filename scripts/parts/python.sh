# shellcheck shell=bash
# shellcheck disable=SC2154 # common.sh sets root

# Installs ruff, mypy and pytest into build-python, unless the same versions are there.
python_tools() {
    local wanted=$root/libmemlens/python/requirements-dev.txt folder=$root/build-python
    ! cmp -s "$wanted" "$folder/installed.txt" || return 0
    quietly python3 -m venv "$folder" || give_up 3 "Python's venv is missing; to get it: sudo apt-get install python3-venv"
    quietly "$folder/bin/pip" install --no-compile --only-binary :all: --requirement "$wanted"
    cp "$wanted" "$folder/installed.txt"
}
