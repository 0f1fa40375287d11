# A version's tag builds the programs and wheels, tries each, and attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, name: linux-x86_64, linux: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, name: linux-aarch64, linux: aarch64-unknown-linux-gnu }
          - { runner: macos-15, name: macos-aarch64 }
          - { runner: macos-15-intel, name: macos-x86_64 }
          - { runner: windows-2022, name: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: degroot-${{ matrix.name }}
      LINUX: ${{ matrix.linux }}
      PROGRAM: target/${{ matrix.linux }}/release/degroot${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Build and try the program
        run: |
          rustup default stable
          rustup update stable --no-self-update
          if [ -n "$LINUX" ]; then
            # Linked against glibc 2.28, so that it runs on systems older than the runner's.
            python -m pip install cargo-zigbuild
            cargo zigbuild --release --locked --target "$LINUX.2.28"
          else
            cargo build --release --locked
          fi
          "$PROGRAM" suggest e4
          mkdir -p dist "$NAME/completions"
          cp "$PROGRAM" README.md LICENSE "$NAME"
          for shell in bash zsh fish powershell; do
            "$PROGRAM" completions "$shell" > "$NAME/completions/degroot.$shell"
          done
          tar -czf "dist/$NAME.tar.gz" "$NAME"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist --target-dir target/wheel
          manylinux: auto
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          python -c "import degroot; print(degroot.suggest('e4')[0])"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  sources:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: |
          rustup update stable --no-self-update
          cargo package --locked
          pipx run maturin sdist --out dist
          cp target/package/*.crate dist
      - uses: actions/upload-artifact@v4
        with:
          name: sources
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: [build, sources]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
