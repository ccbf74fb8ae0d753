# Choosing where the compiler and the libraries come from: this machine, apt or conda-forge.

# A build folder cannot change its compiler, so one that uses conda notes which environment.
conda_note=$build/conda-prefix

requirements="  a C++20 compiler with OpenMP (g++ 12 or later), CMake 3.22 or later, and Ninja or Make
  xtensor, xtensor-blas, xsimd and OpenBLAS
  Catch2, CLI11, fmt, nlohmann-json, toml++, utf8proc, PCRE2 and zlib"

list_requirements() {
    say "Clearhead needs:
$requirements
Install those, or install micromamba, which needs no root, and run this again."
}

suggest_micromamba() {
    say "Install micromamba, which needs no root, and run this again to get everything from conda-forge:"
    ! on_macos || say "  brew install micromamba, or without Homebrew see"
    say "  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
}

suggest_plain_preset() {
    [[ -f $root/CMakePresets.json ]] || return 0 # a handout has no presets
    say "Or build chapters 1 to 14 alone, as docs/laptops.md shows, with: cmake --preset plain
That needs only a C++20 compiler, CMake, and the header-only xtensor, xtl, xsimd, fmt, CLI11,
nlohmann-json and Catch2."
}

say_what_to_install() {
    if ! conda_program >/dev/null && { on_macos || [[ -n $apt_lacking ]]; }; then
        suggest_micromamba
        suggest_plain_preset
    else
        list_requirements
    fi
}

# Whether CMake finds everything, however it was installed.
requirements_found() {
    have cmake || return 1
    ! is_configured || return 0
    local scratch status=0
    scratch=$(mktemp -d "${TMPDIR:-/tmp}/clearhead.XXXXXX")
    configure_in "$scratch" >/dev/null 2>&1 || status=1
    rm -rf "$scratch"
    return "$status"
}

set_up_conda() {
    local prefix=$conda_home/conda
    [[ ! -f $conda_note ]] || prefix=$(<"$conda_note")
    prefix=${CLEARHEAD_CONDA_PREFIX:-$prefix}
    [[ $prefix == /* ]] || prefix=$PWD/$prefix
    if is_configured && [[ ! -f $conda_note || $(<"$conda_note") != "$prefix" ]]; then
        fail "$build was made with another compiler; remove it, or set CLEARHEAD_BUILD"
    fi
    conda_install "$root/environment.yml" "$prefix" || return 1
    conda_enter "$prefix"
    ! on_macos || macos_enter "$prefix"
    mkdir -p "$build"
    # A failed attempt with the machine's own compiler may have left its choices behind.
    is_configured || rm -f "$build/CMakeCache.txt"
    echo "$prefix" >"$conda_note"
}

set_up_by_any_route() {
    if [[ -f $conda_note ]]; then
        set_up_conda
    elif have_apt && [[ -z $(apt_missing "${apt_build_packages[@]}") ]]; then
        return 0
    else
        requirements_found || apt_install "${apt_build_packages[@]}" || set_up_conda
    fi
}

set_up() {
    local route=${CLEARHEAD_SETUP:-}
    if on_macos && [[ $route != none ]]; then
        macos_find_sdk
    fi
    case $route in
        '') set_up_by_any_route && return ;;
        apt) apt_install "${apt_build_packages[@]}" && return ;;
        conda) set_up_conda && return ;;
        none) return 0 ;;
        *) fail "CLEARHEAD_SETUP is '$route', but must be apt, conda or none" ;;
    esac
    say_what_to_install
    fail "could not install what is missing with ${route:-apt or conda}; see docs/setup.md"
}

# Installs further Debian packages where apt is the route. Callers check for what they must have.
set_up_extras() {
    if [[ ${CLEARHEAD_SETUP:-apt} == apt && ! -f $conda_note ]] && have_apt; then
        apt_install "$@" || say "Going on without installing: $*"
    fi
}
