import pickle
import random

import pytest

from argus_lithos import UnsolvedWarning, synthesize


def test_a_function_of_a_list(load):
    draw = random.Random(1)
    lists = [[draw.randint(-50, 50) for _ in range(draw.randrange(9))] for _ in range(160)]
    examples = [(items, sum(item * item for item in items)) for items in lists]
    function = synthesize(examples[:60], names=["items"], seed=1, time_limit=None, generations=3000)
    assert function.solved and "def predict(items" in function.source
    for call in [function, load(function.source), pickle.loads(pickle.dumps(function))]:
        assert [(items, call(items)) for items in lists] == examples


def test_results_keep_their_types():
    pairs = [(a, b) for a in range(-4, 5) for b in range(-4, 5)]
    for wanted in [
        lambda a, b: a < b,
        lambda a, b: "same" if a == b else "other",
        lambda a, b: str(a * b),
        lambda a, b: (a + b, a * b),
    ]:
        examples = [(pair, wanted(*pair)) for pair in pairs]
        function = synthesize(examples, seed=1, time_limit=None, generations=3000)
        assert repr(function(3, 4)) == repr(wanted(3, 4))


def test_a_search_that_fails_says_so():
    noise = random.Random(1)
    with pytest.warns(UnsolvedWarning, match="after 2 generations"):
        function = synthesize([(x, noise.randrange(999)) for x in range(50)], generations=2, seed=1)
    assert not function.solved


@pytest.mark.parametrize(
    ("examples", "keywords", "cause"),
    [
        ([], {}, "pairs"),
        (5, {}, "pairs"),
        ([1, 2], {}, "pairs"),
        ([((1, 2), 3), (4, 5)], {}, "example 1 has 1 arguments"),
        ([(1, [1]), (2, [2])], {}, "a target must be a number or a label"),
        ([({}, 1)], {}, "holds a dict"),
        ([([1.5], 1), ([2], 2)], {}, "1.5"),
        ([(1, 2)], {"names": ["a", "b"]}, "names must be 1"),
        ([(1, 2)], {"populace": 5}, "`populace` is not a parameter"),
    ],
)
def test_bad_examples_are_named(examples, keywords, cause):
    with pytest.raises(ValueError, match=cause):
        synthesize(examples, **keywords)
