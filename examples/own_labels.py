"""Train on a labelled file of any format, score a held-out fifth, and save the model.

python examples/own_labels.py labelled.conll mine.idf
"""

import sys

import identifinder

source, model = sys.argv[1:]
documents = identifinder.read(source)
cut = len(documents) * 4 // 5
train, test = documents[:cut], documents[cut:]

tagger = identifinder.train(train)
result = identifinder.evaluate(test, tagger.tag_many(test))
for label, score in result.classes.items():
    print(f"{label}: F1 {100 * score.f1:.1f} on {score.gold} names")
tagger.save(model)
