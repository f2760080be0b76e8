# Each night, commits the safe fixes that pass your checks, and offers them in one pull request.
# Copy it to .github/workflows/, set the repository variable FIXWRIGHT_WHEEL to where you keep the wheel, and allow
# Actions to create pull requests in the repository's settings.
# GitHub starts no workflow for a pull request that this token opens. To have your CI run on it, close and reopen it, or
# give the checkout step and GH_TOKEN the token of a GitHub App.
name: fixwright nightly
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: write
  pull-requests: write
jobs:
  propose:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # Install your linters, and what your checks need, here too.
      - name: Install
        env:
          WHEEL: ${{ vars.FIXWRIGHT_WHEEL }}
        run: pipx install "$WHEEL"
      - name: Fix
        run: |
          export GIT_AUTHOR_NAME=fixwright GIT_AUTHOR_EMAIL=fixwright@example.com
          export GIT_COMMITTER_NAME=fixwright GIT_COMMITTER_EMAIL=fixwright@example.com
          # GitHub refuses a push that changes a workflow from this token, and with it all the other fixes.
          echo 'protected = ["/.github/workflows"]' > fixwright.local.toml
          # Status 1 means that some fixes failed. The text lists them.
          fixwright fix --all --until-clean --limit 500 --commit per-rule --check-mode batch --format markdown \
            > "$RUNNER_TEMP/fixes.md" || [ $? = 1 ]
      - name: Propose
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          [ "$(git rev-parse HEAD)" != "$GITHUB_SHA" ] || exit 0
          git push --force origin HEAD:refs/heads/fixwright/nightly
          if [ "$(gh pr list --head fixwright/nightly --json number --jq length)" = 0 ]; then
            gh pr create --head fixwright/nightly --title "Apply safe fixes" --body-file "$RUNNER_TEMP/fixes.md"
          else
            gh pr edit fixwright/nightly --body-file "$RUNNER_TEMP/fixes.md"
          fi
