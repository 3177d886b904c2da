"""Every error that ctrlsimp raises on purpose. Each message names the cause and the cure."""


class CtrlsimpError(Exception):
    """The base of all our errors."""


class UsageError(CtrlsimpError, ValueError):
    """An option has a bad value, or options contradict each other."""


class FileError(CtrlsimpError):
    """A user's file cannot be read or written."""


class ModelError(CtrlsimpError):
    """A model cannot be fetched, loaded or run on the chosen device."""
