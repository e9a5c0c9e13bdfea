"""Learn what stuff looks like from named regions, where words alone mistake it. It needs torch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from semline.core.arrays import Array
from semline.regions.vocabulary import Descriptions, Vocabulary

_PLACE_FEATURES = 4  # colour and height, which follow the network's features
_STEP = 30  # of the corrections, to one of the optimiser's
_NEVER = -1e4  # a logit


@dataclass(frozen=True)
class CorrectionSettings:
    """`pipelines/regions/params.yaml` explains them."""

    decay: float
    anchor: float
    iterations: int


def appearance_spread(photos: Sequence[Descriptions]) -> Array:
    """[2, F] a mean, and a scale that gives texture and place each about unit length."""
    appearances = np.concatenate([regions.appearances for regions in photos])
    texture = appearances.shape[1] - _PLACE_FEATURES
    widths = np.repeat([texture, _PLACE_FEATURES**2], [texture, _PLACE_FEATURES])
    scales = (appearances.std(0) + 1e-3) * np.sqrt(widths)
    return np.array([appearances.mean(0), scales], np.float32)


def _stack(vocabulary: Vocabulary, photos: Sequence[Descriptions]) -> tuple[Tensor, Tensor]:
    features = np.concatenate([vocabulary.features(regions) for regions in photos])
    logits = np.concatenate([vocabulary.logits(regions) for regions in photos])
    return torch.tensor(features), torch.tensor(logits)


def correct(
    vocabulary: Vocabulary,
    is_stuff: Array,
    named: Sequence[Descriptions],
    allowed: Array,
    unnamed: Sequence[Descriptions],
    settings: CorrectionSettings,
) -> Vocabulary:
    """Fit the corrections of the phrases that are stuff.

    allowed: [regions, phrases] the phrases that are right for each of the `named` regions.
    unnamed: regions of more varied photos, which are to keep the probabilities that they have.
    """
    stuff, wrong = torch.tensor(np.flatnonzero(is_stuff)), torch.tensor(~allowed)
    features, logits = _stack(vocabulary, named)
    others, other_logits = _stack(vocabulary, unnamed)
    _, labels, counts = np.unique(allowed, axis=0, return_inverse=True, return_counts=True)
    weights = torch.tensor(counts[labels] ** -0.5)  # or rare labels would count for nothing
    targets = other_logits.softmax(1)
    confidences = targets.amax(1)
    change = torch.zeros(len(stuff), features.shape[1], requires_grad=True)
    optimiser = torch.optim.LBFGS(
        [change], max_iter=settings.iterations, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimiser.zero_grad()
        corrections = _STEP * change.T
        predicted = logits.index_add(1, stuff, features @ corrections).log_softmax(1)
        anchored = other_logits.index_add(1, stuff, others @ corrections).log_softmax(1)
        negative_log_likelihoods = -predicted.masked_fill(wrong, _NEVER).logsumexp(1)
        cross_entropies = -(targets * anchored).sum(1)
        total = (weights * negative_log_likelihoods).sum() / weights.sum()
        total = total + settings.anchor * (confidences * cross_entropies).sum() / confidences.sum()
        total = total + settings.decay * corrections.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    corrections = np.zeros_like(vocabulary.corrections)
    corrections[is_stuff] = _STEP * change.detach().numpy()
    return replace(vocabulary, corrections=corrections)
