"""Which old node each new one continues."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import chain, pairwise

from rapidfuzz.distance import LCSseq

from napsac.markdown.nodes import Node
from napsac.text.similarity import overlap, words

Pair = tuple[int, int]
CanEdit = Callable[[Node, Node], bool]
_MAX_COMPARISONS = 40_000
_RELATED = 0.2
_SMALL_BRANCH = 5


def align(old: list[Node], new: list[Node], can_edit: CanEdit) -> list[Pair]:
    """Positions that pair up, in order. Surer evidence goes first and the rest fills its gaps."""
    passes: list[Callable[[list[Node], list[Node]], list[Pair]]] = [
        _immovable,
        _captioned,
        lambda a, b: common([node.deep_key for node in a], [node.deep_key for node in b]),
        lambda a, b: common(_keys(a), _keys(b)),
        lambda a, b: _similar(a, b, can_edit),
    ]
    pairs: list[Pair] = []
    for find in passes:
        filled: list[Pair] = []
        i = j = 0
        for end in [*pairs, (len(old), len(new))]:
            if i < end[0] and j < end[1]:
                filled += [(i + a, j + b) for a, b in find(old[i : end[0]], new[j : end[1]])]
            filled.append(end)
            i, j = end[0] + 1, end[1] + 1
        pairs = filled[:-1]
    return pairs


def common(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """The positions of a longest common subsequence."""
    # rapidfuzz compares hashes, which can collide, so each key gets a number of its own.
    numbers = {key: number for number, key in enumerate(chain(old, new))}
    edits = LCSseq.editops([numbers[key] for key in old], [numbers[key] for key in new])
    return [(i + at, j + at) for i, j, size in edits.as_matching_blocks() for at in range(size)]


def _keys(nodes: list[Node]) -> list[Hashable]:
    return [node.key for node in nodes]


def _immovable(old: list[Node], new: list[Node]) -> list[Pair]:
    """Subpages and files cannot be made again elsewhere, so the rest moves around them."""
    fixed = [at for at, node in enumerate(old) if any(one.is_fixed for one in node.descendants())]
    return _unique(fixed, _keys(old), _keys(new))


def _captioned(old: list[Node], new: list[Node]) -> list[Pair]:
    """Uploads may all read the same, and then only their captions tell which one is meant."""
    captioned = [at for at, node in enumerate(old[1:]) if node.is_caption]
    return _unique(captioned, list(pairwise(_keys(old))), list(pairwise(_keys(new))))


def _unique(candidates: list[int], old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """Pair those of the old positions whose key occurs once on each side."""
    if not candidates:
        return []
    in_old, in_new = Counter(old), Counter(new)
    places = {key: at for at, key in enumerate(new)}
    once = [at for at in candidates if in_old[old[at]] == in_new[old[at]] == 1]
    moved_to = [places[old[at]] for at in once]
    return [(once[at], moved_to[at]) for at, _ in common(moved_to, sorted(moved_to))]


def _similar(old: list[Node], new: list[Node], can_edit: CanEdit) -> list[Pair]:
    """Pair changed nodes so that the most words carry over. An edit in place spends no block."""
    old_words, new_words = ([_words_in(node) for node in side] for side in (old, new))
    old_lines, new_lines = ([_lines_in(node) for node in side] for side in (old, new))

    def gain(i: int, j: int) -> float:
        if not can_edit(old[i], new[j]):
            return 0
        shared = overlap(old_words[i], new_words[j])
        is_unrelated = shared < _RELATED and old_lines[i].isdisjoint(new_lines[j])
        # A large unrelated branch is replaced: that takes two requests, and editing one a line.
        return 0 if is_unrelated and len(old_lines[i]) > _SMALL_BRANCH else 0.05 + shared

    if len(old) * len(new) > _MAX_COMPARISONS:
        same_kind = common([node.kind for node in old], [node.kind for node in new])
        return [(i, j) for i, j in same_kind if gain(i, j)]
    best = [[0.0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for i in reversed(range(len(old))):
        for j in reversed(range(len(new))):
            best[i][j] = max(best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + gain(i, j))
    pairs = []
    i = j = 0
    while best[i][j]:
        if best[i][j] == best[i + 1][j]:
            i += 1
        elif best[i][j] == best[i][j + 1]:
            j += 1
        else:
            pairs.append((i, j))
            i, j = i + 1, j + 1
    return pairs


def _words_in(node: Node) -> frozenset[str]:
    return frozenset(word for below in node.descendants() for word in words(below.text))


def _lines_in(node: Node) -> frozenset[str]:
    return frozenset(below.text for below in node.descendants())
