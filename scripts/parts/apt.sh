# shellcheck shell=bash
# Installing with apt, from the system's own sources.

apt_is_usable() { have apt-get && ((EUID == 0)); }

# apt_install PATIENCE PACKAGE...: fails once the network has been silent for PATIENCE seconds.
apt_install() {
    local patience=$1
    shift
    local options=(-o "Acquire::http::Timeout=$patience" -o "Acquire::https::Timeout=$patience"
        -o "Acquire::Retries=$((patience / 30))" -o "DPkg::Lock::Timeout=$((4 * patience))")
    local install=(apt-get "${options[@]}" install --yes --no-install-recommends --no-remove "$@")

    say "installing with apt: $*"
    # One broken source fails the update, though the others may have everything. Only a silent network ends it here.
    timeout $((4 * patience)) apt-get "${options[@]}" update >/dev/null 2>&1 || (($? != 124)) || return 1
    # The limit is on the download alone, because dpkg must never be interrupted.
    quietly timeout $((24 * patience)) "${install[@]}" --download-only </dev/null &&
        DEBIAN_FRONTEND=noninteractive quietly "${install[@]}" </dev/null
}

# apt_lacks PACKAGE...: prints those that are not installed.
apt_lacks() {
    local package
    for package; do
        [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            echo "$package"
    done
}
