"""Views of the edits."""
