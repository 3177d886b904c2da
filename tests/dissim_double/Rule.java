package ctrlsimp;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.lambda3.text.simplification.discourse.runner.discourse_tree.model.SentenceLeaf;

/** Splits at ", but" and "because". It prints and logs, and misbehaves on THROW, HANG and CRASH. */
public class Rule {
    /** Loaded on first use, from where CoreNLP 3 kept it. */
    private static class Tagger {
        static {
            Path folder = Path.of("edu/stanford/nlp/models/pos-tagger/english-left3words");
            try {
                Files.readAllBytes(folder.resolve("english-left3words-distsim.tagger"));
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
        }
    }

    public void setConfig(Object config) {}

    public Optional<Tree.Pair> extract(SentenceLeaf leaf) throws Exception {
        new Tagger();
        String text = leaf.getText();
        System.out.println("{\"tree\": null}");
        System.err.println(text);
        Files.writeString(Files.createDirectories(Path.of("log")).resolve("out.log"), text);

        if (text.contains("THROW")) throw new IllegalStateException(text);
        if (text.contains("HANG")) Thread.sleep(Long.MAX_VALUE);
        if (text.contains("CRASH")) Runtime.getRuntime().halt(134);

        if (text.contains(" , but ")) {
            return cut(text, " , but ", new Tree.Equals(), Tree.Relation.CONTRAST);
        }
        return cut(text, " because ", new Tree.CoreThenContext(), Tree.Relation.CAUSE);
    }

    private static Optional<Tree.Pair> cut(
            String text, String word, Tree.Pair pair, Tree.Relation relation) {
        String[] sides = text.split(word, 2);
        if (sides.length < 2) return Optional.empty();
        return pair.of(relation, new SentenceLeaf(sides[0] + ".", 0), new SentenceLeaf(sides[1], 0));
    }
}
