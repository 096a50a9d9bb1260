import numpy as np

from prosodic.recipe.stages.boost import thinned


def test_thinning_keeps_a_fair_sample_of_the_labelled_rows():
    labels = np.repeat([0, -1, 1], 3000)
    kept = thinned(labels, 2000)
    assert (kept >= 0).sum() == 2000 and ((kept == labels) | (kept == -1)).all()
    assert 900 < (kept == 1).sum() < 1100
    assert thinned(labels, 6000).tolist() == labels.tolist()
