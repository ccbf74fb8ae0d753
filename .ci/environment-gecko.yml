# Firefox's driver, which Debian 12 does not have.
name: clearhead-gecko
channels:
  - conda-forge
  - nodefaults
dependencies:
  - geckodriver=0.37.*
