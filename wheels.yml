# Builds and tests every wheel and the sdist, and publishes them on a tag such as v0.2.0.
# GitHub runs the copy in .github/workflows/, which a test keeps equal to this file.
# What is built, and how it is tested, is under [tool.cibuildwheel] in pyproject.toml.
name: Wheels

on:
  workflow_dispatch:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

jobs:
  wheels:
    name: ${{ matrix.build }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { build: manylinux_x86_64, runner: ubuntu-24.04 }
          - { build: musllinux_x86_64, runner: ubuntu-24.04 }
          - { build: manylinux_aarch64, runner: ubuntu-24.04-arm }
          - { build: musllinux_aarch64, runner: ubuntu-24.04-arm }
          - { build: macosx_x86_64, runner: macos-15-intel }
          - { build: macosx_arm64, runner: macos-15 }
          - { build: win_amd64, runner: windows-2025 }
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install "cibuildwheel>=4.4,<5"
      - run: python -m cibuildwheel --output-dir wheelhouse
        env:
          CIBW_BUILD: cp*-${{ matrix.build }}
      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.build }}
          path: wheelhouse/*.whl
          if-no-files-found: error

  sdist:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: pipx run build --sdist
      - name: Install from the sdist and run the demo
        run: pipx run --spec dist/*.tar.gz pathfind demo
      - name: Check that the tag is the package's version
        if: github.ref_type == 'tag'
        run: test -f "dist/pathfind2d-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v7
        with:
          name: dist-sdist
          path: dist/*.tar.gz
          if-no-files-found: error

  publish:
    if: github.event_name == 'push' && github.ref_type == 'tag'
    needs: [wheels, sdist]
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write # PyPI's trusted publishing
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: dist-*
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1
