- id: ctrlsimp-check
  name: ctrlsimp readability
  description: Fails on paragraphs above a Flesch-Kincaid grade. Give --grade in args, or in ctrlsimp.toml.
  entry: ctrlsimp --check
  language: python
  files: (?i)\.(md|markdown|html?|docx)$
  require_serial: true
