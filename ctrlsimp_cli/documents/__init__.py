"""File formats: a file becomes blocks, and edits become a file again."""
