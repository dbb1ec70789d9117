# Hardens an organisation in four shards. See bulk.md.
name: Harden skills
on: workflow_dispatch
permissions: {}
concurrency: harden-skills

env:
  SOURCE: github:acme
  SHARDS: 4  # as many as each matrix lists
  REMEDIATE: git+https://github.com/OWNER/remediate@COMMIT  # wherever you get remediate from

jobs:
  plan:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - name: Install
        run: pipx install "$REMEDIATE"
      - name: Plan
        env:
          GH_TOKEN: ${{ secrets.SKILLS_READ_TOKEN }}
          SHARD: ${{ matrix.shard }}
        run: remediate bulk plan "$SOURCE" --shard "$SHARD/$SHARDS"
      # One repository's failure turns the job red; the others still go on.
      - name: Write the review
        if: ${{ !cancelled() }}
        run: |
          remediate bulk diff --html review.html
          tar -czf workspace.tgz remediate-bulk
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: |
            review.html
            workspace.tgz
          retention-days: 7

  push:
    needs: plan
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    environment: harden-skills  # give it required reviewers, and the token that can write
    strategy:
      fail-fast: false
      max-parallel: 1  # the shards share one token's rate limit
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - name: Install
        run: pipx install "$REMEDIATE"
      - uses: actions/download-artifact@v5
        with:
          name: shard-${{ matrix.shard }}
      - name: Commit
        env:
          GH_TOKEN: ${{ secrets.SKILLS_WRITE_TOKEN }}
        run: |
          tar -xzf workspace.tgz
          git config --global user.name "Platform team"
          git config --global user.email platform@example.com
          remediate bulk apply --yes
      - name: Push
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ secrets.SKILLS_WRITE_TOKEN }}
        run: remediate bulk push --yes
