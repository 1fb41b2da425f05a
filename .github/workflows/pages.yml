# Publishes the static site to GitHub Pages, with the course in `course/` if there is one.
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
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Install the tools
        run: |
          rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown
          rustup default stable
          .ci/install clang llvm wasi-libc
      - name: Build the site
        run: web/build.sh site
      - name: Add the course, without its model solutions
        if: hashFiles('course/course.toml') != ''
        run: cargo run --locked --bin argusc -- exercises course/course.toml --publish site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
