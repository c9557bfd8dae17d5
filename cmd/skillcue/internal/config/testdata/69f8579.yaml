profile: claude-code
agents: [claude-code, codex]
skills: [team/skills]
plugins: [team/kit]
disabled: [legacy-deploy]
trigger-scope: prose
context-tokens: 100000
budget: 2%
lint:
  strict: true
  spec: true
  enable: [body-long]
  disable: [trigger-shared]
  files:
    "testdata/**": [all]
replay:
  inputs: [evals/labels.jsonl]
  min-precision: 0.9
  min-recall: 0.8
  max-token-growth: 10
  allow-unmeasured: true
