"""Rules that split a sentence, and the candidates that they give."""
