# For .github/workflows/ in a project that has a sayso.toml. Set the variable SAYSO_REPOSITORY to sayso's Git address.
name: Acceptance tests

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"

permissions:
  contents: read

env:
  SAYSO_BUILD: ${{ github.sha }}

jobs:
  # The times are fetched once, so that every shard splits the suite in the same way.
  prepare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/cache/restore@v4
        with:
          path: times
          key: sayso-times-${{ github.run_id }}
          restore-keys: sayso-times-
      - run: cargo install --locked --root tool --git "$REPOSITORY" sayso
        env:
          REPOSITORY: ${{ vars.SAYSO_REPOSITORY }}
      - uses: actions/upload-artifact@v4
        with:
          name: sayso
          path: |
            tool/bin
            times

  shard:
    needs: prepare
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: sayso
      - run: chmod +x tool/bin/sayso
      # Failures are the merge's to report. Only bad input fails a shard.
      - run: |
          tool/bin/sayso run --shard ${{ matrix.shard }}/4 --times times --recording all --output part \
            --retries 1 --global-timeout 50m || [ $? -ne 2 ]
        env:
          ADMIN_PASSWORD: ${{ secrets.ADMIN_PASSWORD }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: part-${{ matrix.shard }}
          path: part

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: sayso
      - uses: actions/download-artifact@v4
        with:
          pattern: part-*
          path: parts
      - run: chmod +x tool/bin/sayso
      - run: tool/bin/sayso report parts --reporter github,junit,html --output results
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results
          path: results
      - run: mkdir -p times && cp results/run.json times/
        if: ${{ !cancelled() }}
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: times
          key: sayso-times-${{ github.run_id }}
