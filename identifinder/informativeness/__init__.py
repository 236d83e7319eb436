"""How topic-centred each word of a collection is, after Rennie and Jaakkola (2005).

This package needs nothing of the tagger.
"""

from identifinder.informativeness.collection import collect, score
from identifinder.informativeness.scores import Scores
from identifinder.informativeness.statistics import Statistics

__all__ = ["Scores", "Statistics", "collect", "score"]
