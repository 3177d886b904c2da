"""The original DisSim as a splitter, run through JPype in a child process."""

from ctrlsimp_cli.splitting.dissim.splitter import DisSim
from ctrlsimp_cli.splitting.dissim.tree import Selection

__all__ = ["DisSim", "Selection"]
