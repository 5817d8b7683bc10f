from dataclasses import replace

import pytest

from nosolink import Linker, NosolinkError
from nosolink.search.model import Model


def steps(link):
    return [line.partition(":")[0] for line in link.explanation.route]


@pytest.mark.parametrize(
    ("text", "route"),
    [
        ("?", ["read"]),
        ("Wilson's disease", ["read", "look up", "answer"]),
        ("pnuemonia", ["read", "look up", "retrieve", "rank", "answer"]),
        (
            "breast and ovarian cancer",
            ["read", "look up", "split", "retrieve", "rank", "decide", "answer"],
        ),
    ],
)
def test_the_route_names_the_steps_that_were_taken(tiny, text, route):
    link = tiny.link(text, explain=True)
    assert steps(link) == route
    assert replace(link, explanation=None) == tiny.link(text)


def test_each_mention_of_a_batch_gets_its_own_explanation(tiny):
    texts = ["pnuemonia", "cancer", "ovarian or breast tumour", "atopic rash"]
    assert tiny.link_many(texts, explain=True) == [tiny.link(t, explain=True) for t in texts]


def test_each_candidate_shows_every_feature_that_ranked_it(tiny):
    link = tiny.link("pnuemonia", explain=True)
    first, *others = link.explanation.candidates
    assert first.candidate == link.candidates[0]
    assert tuple(first.evidence) == Model.shipped().confidence.features
    assert {tuple(other.evidence) for other in others} == {Model.shipped().candidates.features}
    assert (first.evidence["mention_was_mended"], first.evidence["score"]) == (1, 1)


def test_a_restriction_shows_its_discount(tiny):
    link = tiny.restrict(branch="MESH:D009369").link("pneumonia cancer", explain=True)
    assert "discount" in steps(link)


def test_a_ranker_that_was_fitted_on_other_features_is_refused(tiny, tmp_path):
    shipped = Model.shipped()
    renamed = replace(shipped.candidates, features=("cosine", *shipped.candidates.features[1:]))
    replace(shipped, candidates=renamed).save(tmp_path / "ranker")
    with pytest.raises(NosolinkError, match=r"other features than these \(cosine, score\)"):
        Linker(tiny.index, model=Model.load(tmp_path / "ranker")).link("pnuemonia")
