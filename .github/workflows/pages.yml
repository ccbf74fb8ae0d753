# Publishes the book. In the repository's settings, set the source of Pages to "GitHub Actions".
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: apt-get update && apt-get install -y bzip2 ca-certificates
      # Only the program: ./run installs Emscripten with it.
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: ./run docs --pdf
      - name: Require the live panels
        run: test -d build/docs/html/live
      - uses: actions/upload-pages-artifact@v4
        with:
          path: build/docs/html

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
