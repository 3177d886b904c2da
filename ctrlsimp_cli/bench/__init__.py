"""`ctrlsimp-model bench`: our speed and memory beside those of other systems, in one run."""
