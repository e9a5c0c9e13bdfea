import numpy as np
import pytest
from streets import write_wordnet

from semline.wordnet.database import WordNet
from semline.wordnet.files import SYSTEM_FOLDER, is_wordnet
from semline.wordnet.hierarchy import Hierarchy
from semline.wordnet.lineage import path_between

CONCEPTS = ["grass.n.01", "hedge.n.01", "road.n.01", "sky.n.01"]


@pytest.fixture
def parents(tmp_path):
    return WordNet(write_wordnet(tmp_path / "wordnet")).ancestry(CONCEPTS)


def test_a_link_is_as_long_as_the_information_it_adds(parents):
    to_grass, to_hedge, _, to_sky = Hierarchy(parents, CONCEPTS, [8, 4, 8, 8], {}).distances[0]
    # Of 28 regions, 8 are grass and 4 are hedges, so 12 are plants.
    assert to_grass == 0 and to_hedge == pytest.approx(np.log(12 / 8) + np.log(12 / 4))
    assert to_sky == pytest.approx(2 * np.log(28 / 8))


def test_a_vocabularys_words_are_recognised_even_where_a_data_set_has_the_same(parents):
    words = {concept: concept.partition(".")[0] for concept in CONCEPTS}
    own = Hierarchy(parents, CONCEPTS, [1] * 4, {word: node for node, word in words.items()})
    assert not own.has_vocabulary_words and own.with_words(words).has_vocabulary_words


def test_a_path_turns_at_the_nearest_common_ancestor_through_either_parent(parents):
    for other, ancestor in (("grass.n.01", "plant.n.02"), ("road.n.01", "artifact.n.01")):
        path = ["hedge.n.01", ancestor, other]
        assert path_between("hedge.n.01", other, parents) == (path, ancestor)
    assert path_between("plant.n.02", "grass.n.01", parents)[0] == ["plant.n.02", "grass.n.01"]


@pytest.mark.skipif(not is_wordnet(SYSTEM_FOLDER), reason="wordnet-base is not installed")
def test_the_real_wordnet():
    lexicon = WordNet(SYSTEM_FOLDER)
    assert lexicon.concept("Streetlights") == "streetlight.n.01"
    assert lexicon.ancestry(["person.n.01"])["person.n.01"] == [
        "organism.n.01",
        "causal_agent.n.01",
    ]
