# It checks the whole folder, not the staged files: a changed source can put an unchanged
# draft in the wrong, and a README that links no evidence is not a draft.
- id: dac
  name: Check drafts against their evidence
  language: python
  entry: dac check
  args: [.]
  pass_filenames: false
  always_run: true
