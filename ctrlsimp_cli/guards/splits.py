"""The fixed checks on a split that no rule made: it may change only the joint."""

from collections import Counter
from collections.abc import Sequence

from ctrlsimp_cli.words import is_negation, words

_STEM = 4  # letters: enough to match "means" with "meaning"
# The words that a joint may lose, and those that it may gain. The verifier judges their use.
_LINKS = frozenset(
    "a also although an and are as because being both but by for having however in including is it "
    "its of on order since so such that the their thereby therefore they though thus to was well "
    "were when where whereas which while whilst who whom whose with yet".split()
)
_FILLERS = _LINKS | frozenset(
    "about aim aims applies apply at be been case cases did do does done even example "
    "examples goes had happen happened happens has have he help helps her here him his holds "
    "include included includes instead mean means meant one other others result "
    "said same say says she still them then there these this those time too true way "
    "we will would you contrast meanwhile another idea purpose latter doing".split()
)
_IRREGULAR = 1  # words that may go and come in another form, as "leading" and "led" do


def is_joinery(source: str, old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether `new` in place of `old` only mends the grammar, and rewords nothing."""
    stems = {word[:_STEM] for word in words(source)}
    come = {word[:_STEM] for word in new}
    lost = (w for w in old if w.isalnum() and w not in _LINKS and w[:_STEM] not in come)
    gained = (w for w in new if w.isalnum() and w not in _FILLERS and w[:_STEM] not in stems)
    return not any(lost) and not any(gained)


def changes_more_than_the_joint(source: str, split: str) -> bool:
    old, new = Counter(words(source)), Counter(words(split))
    lost = [word for word in old - new if word not in _LINKS]
    gained = [word for word in new if word not in old and word not in _FILLERS]
    if any(is_negation(word) or not word.isalpha() for word in (*lost, *gained)):
        return True
    come = {word[:_STEM] for word in new - old}
    gone = [word for word in lost if word[:_STEM] not in come]
    strange = [word for word in gained if word[:_STEM] not in {known[:_STEM] for known in old}]
    is_reformed = [word[0] for word in gone if word.endswith("ing")] == [w[0] for w in strange]
    return not (is_reformed and len(gone) == len(strange) <= _IRREGULAR)
