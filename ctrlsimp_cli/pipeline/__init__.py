"""Options, sentences, and the order of the stages."""
