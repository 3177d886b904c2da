package org.lambda3.text.simplification.discourse.runner.discourse_tree.model;

/** A piece of text, with a space before its commas and its stop. */
public class SentenceLeaf extends ctrlsimp.Tree {
    private final String text;

    public SentenceLeaf(String sentence, int index) {
        text = sentence.replaceAll(" ?(,|\\.$|n't|%)", " $1");
    }

    public String getText() { return text; }

    public boolean isAllowSplit() { return true; }
}
