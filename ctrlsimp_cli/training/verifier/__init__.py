"""Train the verifier: a large teacher learns the verdicts, and the small reader learns from it."""
