"""Get, assemble and cache the models, and run them on a device."""
