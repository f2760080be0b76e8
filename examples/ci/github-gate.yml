# Fails a pull request that brings new findings, and shows them on its diff.
# Copy it to .github/workflows/, and set the repository variable FIXWRIGHT_WHEEL to where you keep the wheel.
name: fixwright gate
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # Install your linters here too.
      - name: Install
        env:
          WHEEL: ${{ vars.FIXWRIGHT_WHEEL }}
        run: pipx install "$WHEEL"
      - name: Gate
        env:
          BASE: ${{ github.base_ref }}
        run: |
          if [ "$(git rev-parse --is-shallow-repository)" = true ]; then set -- --unshallow; fi
          git fetch --no-tags "$@" origin "+refs/heads/$BASE:refs/remotes/origin/$BASE"
          fixwright list --scan --new-since "origin/$BASE" --fail-on low --format github
      # This step also fails a pull request that silences a linter or skips a test. A reviewer may overrule it.
      - name: Verify
        env:
          BASE: ${{ github.base_ref }}
        run: fixwright verify --since "origin/$BASE" --no-checks
