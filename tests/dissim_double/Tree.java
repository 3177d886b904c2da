package ctrlsimp;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The methods that the bridge calls on a tree. A pair also stands for the match that made it. */
public class Tree {
    public enum Relation { CAUSE, CONTRAST }

    public void cleanup() {}

    public static class Pair extends Tree {
        Relation relation;
        List<Tree> sides;

        Optional<Pair> of(Relation relation, Tree left, Tree right) {
            this.relation = relation;
            sides = Arrays.asList(left, right);
            return Optional.of(this);
        }

        public Optional<Tree> generate(Tree leaf) { return Optional.of(this); }

        public Relation getRelation() { return relation; }
    }

    public static class Equals extends Pair {
        public List<Tree> getCoordinations() { return sides; }

        public void replaceCoordination(Tree old, Tree tree) { sides.set(sides.indexOf(old), tree); }
    }

    public static class CoreThenContext extends Pair {
        public Tree getLeftConstituent() { return sides.get(0); }

        public Tree getRightConstituent() { return sides.get(1); }

        public Tree getSuperordination() { return sides.get(0); }

        public Tree getSubordination() { return sides.get(1); }

        public void replaceSuperordination(Tree tree) { sides.set(0, tree); }

        public void replaceSubordination(Tree tree) { sides.set(1, tree); }
    }
}
