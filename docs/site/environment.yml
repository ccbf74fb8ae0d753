# What `./run docs` needs for the pages, on a machine without apt or without root.
name: clearhead-site
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12.*
  - markdown-it-py=4.*
  - pygments=2.*
  - doxygen=1.18.*
  - katex=0.16.*
  - mkdocs=1.6.* # for the lunr.js inside it, which has no package of its own
  - selenium=4.*
  - pypdf=6.*
