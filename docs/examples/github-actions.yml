# Checks golden/ in four shards, and publishes one report. Copy it to .github/workflows/.
# It expects goldframe's source as a submodule in third_party/goldframe.
name: goldens
on: [push, pull_request]

jobs:
  check:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with: {submodules: true, lfs: true}
      - run: make -C third_party/goldframe -j"$(nproc)" setup all
      - run: >
          third_party/goldframe/build/goldframe check golden
          --shard ${{ matrix.shard }}/${{ strategy.job-total }} --report shard
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard
          overwrite: true

  report:
    needs: check
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with: {submodules: true}
      - run: make -C third_party/goldframe -j"$(nproc)" setup all
      - uses: actions/download-artifact@v8
        with: {pattern: shard-*, path: shards}
      # The shards have made their annotations already.
      - run: env -u GITHUB_ACTIONS third_party/goldframe/build/goldframe merge shards/* -o report
      - uses: actions/upload-artifact@v7
        if: ${{ failure() }}
        with: {name: goldframe-report, path: report, overwrite: true}
