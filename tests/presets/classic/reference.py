"""The HMM with dicts, straight from the formulas. It shares no code with the package."""

from collections import Counter, defaultdict
from itertools import pairwise

from tests.presets.classic.samples import split

END, BEGIN = ("+end+", "other"), ("+begin+", "other")
START, STOP, UNK = "START-OF-SENTENCE", "END-OF-SENTENCE", "_UNK_"
FEATURES = 14


def feature(word, first):
    """Enough of the paper's table for the words of ``samples``."""
    if word.isdigit():
        return {2: "twoDigitNum", 4: "fourDigitNum"}[len(word)]
    if any(character.isdigit() for character in word):
        return "containsDigitAndAlpha"
    if word.isupper():
        return "allCaps"
    if word[0].isupper():
        return "firstWord" if first else "initCap"
    return "lowerCase" if word.isalpha() else "other"


def words_of(sentences):
    return {word for sentence in sentences for word, _ in split(sentence)}


def pairs_of(sentence, known):
    return [
        (word if word in known else UNK, feature(word, place == 0))
        for place, (word, _) in enumerate(split(sentence))
    ]


class Distributions:
    def __init__(self, class_count, word_count, factored_data):
        self.counts = defaultdict(Counter)
        self.class_count, self.word_count = class_count, word_count
        self.factored_data = factored_data

    def add(self, sentence, known):
        regions = []
        for pair, (_, tag) in zip(pairs_of(sentence, known), split(sentence), strict=True):
            if tag.startswith("B-") or not regions or (tag == "O" and regions[-1][0] != "O"):
                regions.append((tag.removeprefix("B-"), []))
            regions[-1][1].append(pair)
        previous, last = START, END[0]
        for name_class, pairs in regions:
            self._add_class(name_class, previous, last)
            self.counts["first", name_class, previous][pairs[0]] += 1
            for earlier, pair in pairwise([BEGIN, *pairs, END]):
                self.counts["bigram", name_class, earlier][pair] += 1
                self.counts["pair", name_class][pair] += 1
                self.counts["word", name_class][pair[0]] += 1
                self.counts["feature", name_class][pair[1]] += 1
            previous, last = name_class, pairs[-1][0]
        self._add_class(STOP, previous, last)

    def _add_class(self, name_class, previous, last):
        for context in [("class", previous, last), ("class", previous), ("class",)]:
            self.counts[context][name_class] += 1

    def name_class(self, name_class, previous, last):
        contexts = [("class", previous, last), ("class", previous), ("class",)]
        levels = [self._level(context, name_class) for context in contexts]
        return back_off(levels, 1 / (self.class_count + 1))

    def first_word(self, pair, name_class, previous):
        return self._word(pair, name_class, ("first", previous), ("bigram", BEGIN))

    def later_word(self, pair, earlier, name_class):
        return self._word(pair, name_class, ("bigram", earlier))

    def _word(self, pair, name_class, *tops):
        levels = [self._level((kind, name_class, *rest), pair) for kind, *rest in (*tops, ["pair"])]
        word, count, unique = self._level(("word", name_class), pair[0])
        product = word * self._level(("feature", name_class), pair[1])[0]
        levels.append((product, self.factored_data * count, unique))
        return back_off(levels, 1 / self.word_count / FEATURES)

    def _level(self, context, outcome):
        seen = self.counts[context]
        return seen[outcome] / max(seen.total(), 1), seen.total(), len(seen)


def back_off(levels, floor, old_count=0):
    if not levels:
        return floor
    (frequency, count, unique), *rest = levels
    weight = (1 - old_count / count) * 1 / (1 + unique / count) if count else 0
    return weight * frequency + (1 - weight) * back_off(rest, floor, count)


class Reference:
    def __init__(self, halves, labels, factored_data=10):
        self.classes = ["O", *labels]
        self.words = words_of([*halves[0], *halves[1]])
        sizes = len(self.classes), len(self.words | {UNK, END[0]}), factored_data
        self.known, self.unknown = Distributions(*sizes), Distributions(*sizes)
        for half, other in (halves, halves[::-1]):
            vocabulary = words_of(other)
            for sentence in half:
                self.known.add(sentence, self.words)
                self.unknown.add(sentence, vocabulary)

    def model(self, *pairs):
        return self.unknown if any(word == UNK for word, _ in pairs) else self.known

    def start(self, pair, name_class):
        model = self.model(pair)
        return model.name_class(name_class, START, END[0]) * model.first_word(
            pair, name_class, START
        )

    def stay(self, earlier, pair, name_class):
        return self.model(earlier, pair).later_word(pair, earlier, name_class)

    def switch(self, earlier, pair, previous, name_class):
        if previous == name_class == "O":
            return 0
        model = self.model(earlier, pair)
        return (
            model.later_word(END, earlier, previous)
            * model.name_class(name_class, previous, earlier[0])
            * model.first_word(pair, name_class, previous)
        )

    def stop(self, pair, name_class):
        model = self.model(pair)
        return model.later_word(END, pair, name_class) * model.name_class(STOP, name_class, pair[0])
