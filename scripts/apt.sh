# Installing packages on Debian and Ubuntu.
# A package that releases name differently is written "name|other name"; the first on offer wins.

apt_plain_packages=(
    g++ cmake ninja-build 'libxtensor-dev|xtensor-dev' libxsimd-dev libcli11-dev libfmt-dev
    nlohmann-json3-dev
)
apt_build_packages=(
    "${apt_plain_packages[@]}" 'libxtensor-blas-dev|xtensor-blas-dev' libopenblas-dev 'libcatch2-dev|catch2'
    libtomlplusplus-dev libutf8proc-dev libpcre2-dev zlib1g-dev ca-certificates
    'libtcmalloc-minimal4t64|libtcmalloc-minimal4'
)

# Those of the missing packages that this release does not offer, once apt_install has looked.
apt_lacking=''

have_apt() { have apt-get && have dpkg-query; }

is_root() { [[ $(id -u) -eq 0 ]]; }

# Whether it is worth trying: sudo can ask for a password only on a terminal.
apt_may_install() {
    have_apt || return 1
    is_root || { have sudo && { on_terminal || sudo -n true 2>/dev/null; }; }
}

apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -q "$@")
    is_root || command=(sudo "${command[@]}")
    "${command[@]}" >&2
}

apt_is_installed() {
    local name
    for name in ${1//|/ }; do
        [[ $(dpkg-query -W -f '${Status}' "$name" 2>/dev/null) != *'ok installed'* ]] || return 0
    done
    return 1
}

# Prints those of the packages that are not installed, one a line.
apt_missing() {
    local package
    for package in "$@"; do
        apt_is_installed "$package" || echo "$package"
    done
}

# Prints the name under which this release offers a package.
apt_offered_name() {
    local name
    for name in ${1//|/ }; do
        if [[ $(LC_ALL=C apt-cache policy "$name") == *'Candidate: '[0-9]* ]]; then
            echo "$name"
            return 0
        fi
    done
    return 1
}

# Installs whichever of the packages are missing: all of them or none. Returns 1 if apt cannot.
apt_install() {
    have_apt || return 1
    local missing package name names=()
    missing=$(apt_missing "$@")
    [[ -n $missing ]] || return 0
    apt_may_install || return 1

    missing=${missing//$'\n'/ }
    say "Clearhead needs these packages: ${missing//|/ or }"
    confirm "Install them with apt?" ||
        fail "nothing was installed; CLEARHEAD_SETUP=conda ./run needs no root (see docs/setup.md)"
    is_root || sudo true || return 1
    apt_get update || say "apt-get update failed; trying the package lists that are already here."
    apt_lacking=''
    for package in $missing; do
        if name=$(apt_offered_name "$package"); then
            names+=("$name")
        else
            apt_lacking+="${apt_lacking:+, }${package//|/ or }"
        fi
    done
    if [[ -n $apt_lacking ]]; then
        say "This release has no package $apt_lacking, so apt has installed nothing."
        return 1
    fi
    apt_get install -y --no-install-recommends "${names[@]}"
}
