# Add these jobs to .gitlab-ci.yml, and set the variable FIXWRIGHT_WHEEL to where you keep the wheel.
.fixwright:
  image: python:3-bookworm
  before_script:
    # Install your linters, and what your checks need, here too.
    - pip install "$FIXWRIGHT_WHEEL"

# Fails a merge request that brings new findings. GitLab shows them by comparing its report with the default branch's.
fixwright-gate:
  extends: .fixwright
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - |
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_DEFAULT_BRANCH}
      if [ "$(git rev-parse --is-shallow-repository)" = true ]; then set -- --unshallow; fi
      git fetch --no-tags "$@" origin "+refs/heads/$base:refs/remotes/origin/$base"
      status=0
      fixwright list --scan --new-since "origin/$base" --fail-on low || status=$?
      fixwright list --format gitlab > gl-code-quality-report.json
      exit "$status"
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

# On a schedule, checks the safe fixes and keeps them as a report. `fixwright fix fixes.json` then offers them in any
# clone, so this job needs no right to push.
fixwright-nightly:
  extends: .fixwright
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    # Status 1 means that some fixes failed. The log lists them.
    - fixwright fix --all --limit 100 --propose fixes.json || [ $? = 1 ]
  artifacts:
    paths: [fixes.json]
