name: CI

on:
  push:
    branches: [main]
  pull_request:
  # Weekly, without constraints, so that a new release that breaks geoexp is found early.
  schedule:
    - cron: "17 4 * * 1"

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: constraints.txt
      - if: github.event_name == 'schedule'
        run: echo "CONSTRAINTS=" >> "$GITHUB_ENV"
      - run: .ci/run
