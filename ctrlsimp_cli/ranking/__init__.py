"""The paper's section 2.2: choose among a sentence's candidates."""
