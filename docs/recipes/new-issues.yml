# Comments on a new issue if an earlier one asks the same thing.
name: Asked before

on:
  issues:
    types: [opened]

permissions:
  contents: read
  issues: write

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci --ignore-scripts
      - run: gh issue list --state all --limit 10000 --json number,title,body > issues.json
        env:
          GH_TOKEN: ${{ github.token }}
      # The script reads the new issue from the event's file, so its text is never in a command.
      - run: node .github/check-issue.mjs issues.json > comment.md
      - run: if [ -s comment.md ]; then gh issue comment "$NUMBER" --body-file comment.md; fi
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.issue.number }}
