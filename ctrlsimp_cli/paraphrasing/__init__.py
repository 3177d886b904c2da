"""The paper's section 2.3: a sentence in, proposed edits out."""
