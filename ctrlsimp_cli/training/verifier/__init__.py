"""Train the verifier, write its graph, and fit it to a paraphraser."""
