name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python packaging/bootstrap.py test
      - if: matrix.os == 'ubuntu-latest' && matrix.python == '3.11'
        run: python packaging/bootstrap.py lint
      - name: Build and start the bundle
        if: matrix.python == '3.13'
        shell: bash
        run: |
          python -m pip install --constraint packaging/constraints.txt ".[bundle]"
          python packaging/bundle.py
          dist/mocaviewer/mocaviewer demo --screenshot demo.png
          dist/mocaviewer/mocaviewer demo --write demo
          dist/mocaviewer/mocaviewer stats demo --table lengths --output lengths.svg
          tar -czf "mocaviewer-${RUNNER_OS}.tar.gz" -C dist mocaviewer
      - if: matrix.python == '3.13'
        uses: actions/upload-artifact@v4
        with:
          name: mocaviewer-${{ runner.os }}
          path: mocaviewer-*.tar.gz
