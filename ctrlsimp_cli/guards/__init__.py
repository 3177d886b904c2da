"""Decide, edit by edit, what may be applied."""
