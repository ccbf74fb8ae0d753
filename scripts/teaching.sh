# The commands for those who set and grade coursework. They need Python, and students do not.

# What src/tools/coursework/main.py exits with, before it has written anything.
lacks_openpyxl=3

# Prints the path of a Python that reads workbooks, which it installs if need be.
workbook_python() {
    local place=$conda_home/workbooks
    if ! "$place/bin/python" -c 'import openpyxl' 2>/dev/null; then
        python3 -c 'import ensurepip' 2>/dev/null || set_up_extras python3-venv
        confirm "Install it into $place with pip?" || fail "nothing was installed"
        { python3 -m venv "$place" && "$place/bin/pip" install --quiet 'openpyxl>=3,<4'; } >&2 ||
            fail 'cannot install openpyxl; save the table as "CSV UTF-8"'
    fi
    echo "$place/bin/python"
}

coursework() {
    local python=$conda_home/workbooks/bin/python status=0
    local command=("$root/src/tools/coursework/main.py" "$@" --build "$build")
    require_python
    if [[ $1 == grade && " $* " != *' --disposable '* ]] && ! on_macos && ! have bwrap; then
        set_up_extras bubblewrap
    fi
    [[ -x $python ]] || python=python3
    "$python" "${command[@]}" || status=$?
    [[ $status -eq $lacks_openpyxl ]] || return "$status"
    python=$(workbook_python)
    "$python" "${command[@]}"
}
