# The checkers for the project's Python and JavaScript, and for its GitHub workflows.
name: clearhead-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12.*
  - ruff=0.16.9
  - mypy=1.20.0
  - actionlint=1.7.12
  - biome=2.4.10
  - openpyxl=3.1.* # for the tests that read workbooks
  # For their types
  - markdown-it-py=4.2.*
  - types-pygments=2.*
  - selenium=4.51.*
  - pypdf=6.14.*
