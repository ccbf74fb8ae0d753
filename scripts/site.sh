# Building the book as a web site, with its programs compiled for the browser, and as a PDF.

apt_site_packages=(python3 python3-markdown-it python3-pygments doxygen libjs-katex libjs-lunr)
apt_browser_packages=(chromium chromium-driver python3-selenium python3-pypdf)

may_use() { [[ ${CLEARHEAD_SETUP:-$1} == "$1" ]]; }

# set_up_site PACKAGES... installs them with apt, or their like from conda-forge. If neither can,
# the site's builder says what it lacks.
set_up_site() {
    if may_use apt && apt_install "$@"; then
        return 0
    fi
    if may_use conda && conda_install "$root/docs/site/environment.yml" "$conda_home/site"; then
        export PATH=$conda_home/site/bin:$PATH
    fi
}

# Debian's Emscripten is too old for our C++, so it comes from conda-forge or not at all.
set_up_emscripten() {
    if may_use conda; then
        (conda_install "$root/src/web/environment.yml" "$conda_home/web")
    else
        [[ -x $conda_home/web/bin/emcmake ]]
    fi
}

build_for_browser() {
    local prefix=$conda_home/web library
    local PATH=$prefix/bin:$PATH
    # The environment's other headers are for this machine, and must not be seen.
    mkdir -p "$build/web/headers"
    for library in xtensor xtl xsimd fmt nlohmann CLI toml++; do
        [[ -e $build/web/headers/$library ]] ||
            ln -sfn "$prefix/include/$library" "$build/web/headers/$library"
    done
    emcmake cmake -S "$root" -B "$build/web" -G Ninja --log-level=WARNING \
        -DCMAKE_INCLUDE_PATH="$build/web/headers" -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=BOTH &&
        cmake --build "$build/web" --parallel "$(build_jobs)"
}

run_docs() {
    local option panels=true packages=("${apt_site_packages[@]}") pdf=false check=false site=(site)
    for option in "$@"; do
        case $option in
            --pdf) pdf=true site=(site --pdf) ;;
            --check) check=true ;;
            --no-panels) panels=false ;;
            *) fail "docs takes --pdf, --check and --no-panels, but not '$option'" ;;
        esac
    done
    [[ $pdf == false && $check == false ]] || packages+=("${apt_browser_packages[@]}")
    set_up_site "${packages[@]}"

    if [[ $panels == false ]]; then
        book "${site[@]}"
    elif set_up_emscripten; then
        build_for_browser >&2 || fail "the build for the browser failed; --no-panels leaves it out"
        book "${site[@]}" --programs "$build/web/bin"
    else
        book "${site[@]}"
        say "The pages have no live panels, because Emscripten could not be installed. It needs"
        say "micromamba, mamba or conda; see docs/web.md."
    fi
    [[ $pdf == false ]] || book pdf
    [[ $check == false ]] || book check-site
}
