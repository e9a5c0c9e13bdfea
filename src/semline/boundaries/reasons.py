"""Put the steps by which a method came to a strength into words."""

from collections.abc import Mapping
from dataclasses import dataclass

# What a cause says when it counts for the boundary, and when it counts against it. None says what
# the sides are: their names come from elsewhere, and may be the same whatever the method guessed.
_SENTENCES = {
    "edge": ("The network sees a clear edge", "The network sees only a faint edge"),
    "colour": ("The colour changes clearly", "The colour changes little"),
    "concepts": (
        "Texture and colour do not clearly match across it",
        "Texture and colour match across it",
    ),
    "contour": (
        "The longer contour that it is part of is clearer",
        "The longer contour that it is part of is fainter",
    ),
    "distance": (
        "The method's own guesses, from texture and colour, are far apart in WordNet",
        "The method's own guesses, from texture and colour, are close in WordNet",
    ),
    "priors": (
        "Weighing those guesses by the priors raises it",
        "Weighing those guesses by the priors lowers it",
    ),
}
_START = "The equation starts from one half"
METHOD_NOTES = {
    "learnt": "a network that was trained on people's outlines finds the edges, and each then "
    "takes the mean strength of the contour that it is part of",
    "contrast": "the difference in mean colour between mean-shift regions",
    "eq1": "Hoogs and Collins's Eq. 1, the WordNet distance between the concepts that the "
    "colour and texture of two mean-shift regions suggest",
    "eq2": "Hoogs and Collins's Eq. 2, the WordNet distance between the concepts that the "
    "colour and texture of two mean-shift regions suggest, weighed by learnt priors",
}


@dataclass(frozen=True)
class Term:
    cause: str
    value: float  # what it adds to the strength
    counts: str | None  # "for" or "against"
    text: str


def terms_of(stages: Mapping[str, float], strong: float) -> list[Term]:
    """Terms that add up to the last of the rounded `stages`. One that adds nothing is left out.

    The first counts for the boundary if it would be strong by itself.
    """
    terms, before = list[Term](), 0.0
    for cause, after in stages.items():
        value, before = round(after - before, 2), after
        if cause == "start":
            terms.append(Term(cause, value, None, _START))
        elif value or not terms:
            is_against = value < 0 if terms else value <= strong
            counts = "against" if is_against else "for"
            terms.append(Term(cause, value, counts, _SENTENCES[cause][is_against]))
    return terms
