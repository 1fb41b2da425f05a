# Goes in .github/workflows/ of the assignment's template. argusc and the course go in .github/argus/.
name: Autograding Tests
on: [push, repository_dispatch]
permissions:
  checks: write
  actions: read
  contents: read
jobs:
  run-autograding-tests:
    runs-on: ubuntu-latest
    if: github.actor != 'github-classroom[bot]'
    steps:
      - uses: actions/checkout@v4
      - name: Grade
        id: argus
        run: |
          chmod +x .github/argus/argusc
          .github/argus/argusc grade --exercise .github/argus/course.toml . \
            --classroom "$RUNNER_TEMP/argus.json" || [ $? = 1 ]
          echo "result=$(base64 < "$RUNNER_TEMP/argus.json" | tr -d '\n')" >> "$GITHUB_OUTPUT"
      - name: Autograding Reporter
        uses: classroom-resources/autograding-grading-reporter@v1
        env:
          ARGUS_RESULTS: ${{ steps.argus.outputs.result }}
        with:
          runners: argus
