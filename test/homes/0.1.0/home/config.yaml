format: 1
defaults:
  agent: scripted
