- id: remediate
  name: remediate (changed skills)
  description: Fail when a changed Claude Code skill needs hardening
  entry: remediate audit --check --allow-no-skills
  language: python
  files: (?i)(^|/)(skill\.md|commands/.+\.md)$
  require_serial: true

- id: remediate-all
  name: remediate (whole repository)
  description: Fail when any skill needs hardening, or the guard is out of date
  entry: remediate audit --check --allow-no-skills
  language: python
  files: (?i)(^|/)(skill\.md|remediate\.toml|(commands|skills|hooks|\.claude)/.+)$
  pass_filenames: false
