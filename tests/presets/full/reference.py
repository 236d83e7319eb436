"""The emissions of a ``full`` model for ASCII text, feature by feature, from its stored weights.

It imports nothing from the package: it is a second statement of what a model file means.
"""

import re

import numpy as np

EMPTY = 0x243F6A8885A308D3
OFFSETS = (0, -1, 1, -2, 2)
VECTOR_DIMENSIONS = (128, 32, 32, 0, 0)
EDGE, SMALL, PUNCTUATION, NUMBER, CAPITALISED, ALL_CAPITALS, INITIAL_CAPITAL, UNCASED = range(8)
INSIDE, INITIAL, CASELESS = range(3)
FEATURES = {
    0: r"\d\d",
    1: r"\d{4}",
    2: r"(?=.*\d)(?=.*[A-Za-z]).*",
    3: r"(?=.*\d)(?=.*-).*",
    4: r"(?=.*\d)(?=.*/).*",
    5: r"(?=.*\d)(?=.*,).*",
    6: r"(?=.*\d)(?=.*\.).*",
    7: r".*\d.*",
    9: r"[A-Z]\.",
    8: r"[A-Z][^a-z]*",
    11: r"[A-Z].*",
    12: r"[a-z].*",
    13: r".*",
}
CLUSTERS = ("cluster_coarse", "cluster_middle", "cluster_fine")
TRAITS = (*CLUSTERS, "capitalisation", "informativeness", "lists", "name_profile")
HMM_WORD, HMM_UNKNOWN = 6, 7


def mix(key, *values):
    for value in values:
        key = (key ^ int(value)) * 0x9E3779B97F4A7C15 % 2**64
        key ^= key >> 32
    return key


def key_of(text):
    return mix(EMPTY, *map(ord, text))


class Word:
    def __init__(self, text="", start=0, setting=INSIDE):
        self.text, self.start, self.end, self.setting = text, start, start + len(text), setting
        self.folded = text.lower()
        self.form = self.folded if setting == CASELESS else text
        self.feature = next(n for n, form in FEATURES.items() if re.fullmatch(form, text))
        if setting == CASELESS and 8 <= self.feature <= 12:
            self.feature = 9 if re.fullmatch(r".\.", text) else 12
        if not text:
            self.kind = EDGE
        elif self.feature <= 7 or self.feature == 13:
            self.kind = NUMBER if self.feature <= 7 else PUNCTUATION
        elif setting == CASELESS:
            self.kind = UNCASED
        else:
            capital = INITIAL_CAPITAL if setting == INITIAL else CAPITALISED
            self.kind = {12: SMALL, 8: ALL_CAPITALS}.get(self.feature, capital)


class Reference:
    def __init__(self, model):
        self.weights, self.lexicon = model.weights, model.background.lexicon
        rows, buckets = iter(self.weights.feature_rows), model.background.knowledge.buckets
        stored = zip(
            self.weights.feature_keys.tolist(), self.weights.feature_positions, strict=True
        )
        self.rows = {
            key: {offset: next(rows) for bit, offset in enumerate(OFFSETS) if bits >> bit & 1}
            for key, bits in stored
        }
        self.pairs = dict(zip(self.weights.pair_keys.tolist(), self.weights.pair_rows, strict=True))
        self.buckets = dict(zip(buckets.keys.tolist(), buckets.values, strict=True))
        phrases = model.background.phrases
        self.lists = dict(zip(phrases.keys.tolist(), phrases.values.tolist(), strict=True))

    def emissions(self, sentences):
        """``[token, move, class]`` for one document: lists of each token's text and start."""
        sentences = [self.words(sentence) for sentence in sentences]
        document = [word for sentence in sentences for word in sentence]
        for sentence in sentences:
            listed = self.listed(sentence)
            for place in range(len(sentence)):
                window = {n: at(sentence, place + n) for n in OFFSETS}
                total = sum(self.word_score(word, offset) for offset, word in window.items())
                total += self.pair_score(window, document)
                for row in self.context_rows(window, sentence, document, listed[place]):
                    total += self.weights.context_rows[row]
                yield total / 256

    def words(self, sentence):
        letters = "".join(text for text, _ in sentence)
        setting = INITIAL if letters.lower() != letters != letters.upper() else CASELESS
        words = []
        for text, start in sentence:
            words.append(Word(text, start, setting))
            if setting == INITIAL and text[0].isalnum():
                setting = INSIDE
        return words

    def entry(self, word):
        forms = self.lexicon.words.split("\n")
        alike = [n for n, form in enumerate(forms) if form.lower() == word.folded]
        exact = [n for n in alike if forms[n] == word.form and word.setting != CASELESS]
        entry = next(iter(exact + alike), None)
        return entry, 0 if entry is None else 1 + (forms[entry] == word.form)

    def keys(self, word):
        """By the number of the template."""
        if not word.text:
            return dict.fromkeys((0, 1, HMM_UNKNOWN), EMPTY)
        shape = re.sub("[A-Z]", "X", re.sub(r"\d", "d", re.sub("[a-z]", "x", word.form)))
        caseless, folded = mix(EMPTY, word.setting == CASELESS), key_of(word.folded)
        feature, (entry, match) = mix(EMPTY, word.feature + 14 * word.setting), self.entry(word)
        keys = {
            0: feature,
            1: mix(caseless, *map(ord, re.sub(r"(.)\1+", r"\1", shape))),
            2: mix(caseless, *map(ord, shape[:6])),
            3: folded,
            4: mix(key_of(word.form), word.kind),
            HMM_WORD: folded,
            HMM_UNKNOWN: feature,
            8: mix(EMPTY, word.kind, match),
        }
        if folded in self.buckets:
            keys[5] = mix(EMPTY, word.kind, self.buckets[folded])
        traits = () if entry is None else self.lexicon.traits[entry]
        for name, value in zip(self.lexicon.trait_names, traits, strict=False):
            if value:
                crossed = () if name in CLUSTERS else (word.kind,)
                keys[10 + TRAITS.index(name)] = mix(EMPTY, value, *crossed)
        if 10 in keys:
            keys[9] = mix(keys[10], word.kind)
        keys |= {16 + n: key_of(word.folded[-n:]) for n in range(1, 6) if n < len(word.text)}
        return keys | {20 + n: key_of(word.folded[:n]) for n in range(2, 5) if n < len(word.text)}

    def word_score(self, word, offset):
        keys = {template: mix(key, 0, template + 1) for template, key in self.keys(word).items()}
        if keys.get(HMM_WORD) in self.rows:
            del keys[HMM_UNKNOWN]
        total = np.zeros(self.weights.context_rows.shape[1:])
        for key in keys.values():
            total += self.rows.get(key, {}).get(offset, 0)
        if word.text and (entry := self.entry(word)[0]) is not None:
            packed = self.lexicon.vectors[entry]
            vector = np.append(packed % 16, packed // 16) / 7.5 - 1 - self.weights.vector_centre
            sizes = [min(size, len(vector)) for size in VECTOR_DIMENSIONS]
            first, size = sum(sizes[: OFFSETS.index(offset)]), sizes[OFFSETS.index(offset)]
            capital = word.kind in (CAPITALISED, ALL_CAPITALS, INITIAL_CAPITAL)
            table = self.weights.vector_weights[2 if word.setting == CASELESS else int(capital)]
            total += np.rint(256 * np.tensordot(vector[:size], table[first : first + size], 1))
        return total

    def pair_score(self, window, document):
        word = window[0]
        keys = [mix(EMPTY, key_of(window[-1].folded), key_of(word.folded))]
        for long, bracket, short, closing in zip(*(document[n:] for n in range(4)), strict=False):
            defined = bracket.text == "(" and closing.text[0] in ");," and short.text[0].isupper()
            abbreviations = {word.kind, short.kind} <= {ALL_CAPITALS, NUMBER}
            if defined and abbreviations and short.folded == word.folded:
                keys.append(key_of("(" + long.folded[-4:]))
                break
        total = np.zeros(self.weights.context_rows.shape[1:])
        for row in (self.pairs[key] for key in keys if key in self.pairs):
            total += row[:3]
            total[1] += row[3]
        return total

    def context_rows(self, window, sentence, document, listed):
        word = window[0]
        links = sum(
            2 ** (1 - n)
            for n in (-1, 0, 1)
            if window[n].kind == PUNCTUATION
            and window[n - 1].kind not in (PUNCTUATION, EDGE)
            and window[n + 1].text[:1].isalnum()
            and (window[n - 1].end, window[n].end) == (window[n].start, window[n + 1].start)
        )
        if word.setting != CASELESS:
            case = 0
        elif not any(other.kind == SMALL for other in document):
            case = 1
        else:
            case = 3 if any(other.text != other.folded for other in sentence) else 2
        others = [w.kind for w in document if w.folded == word.folded and w is not word]
        capital = CAPITALISED in others or ALL_CAPITALS in others
        seen = ((case * 3 + min(len(others), 2)) * 2 + capital) * 2 + (SMALL in others)
        values = window[-1].kind * 8 + window[1].kind, 64 + links, 72 + seen, 120 + listed
        return [value * 8 + word.kind for value in values]

    def listed(self, sentence):
        """For each token, its list and its place in the leftmost, longest listed name."""
        places = []
        while len(places) < len(sentence):
            rest = [key_of(word.folded) for word in sentence[len(places) :]]
            found = [(n, self.lists.get(mix(EMPTY, *rest[:n]))) for n in range(1, len(rest) + 1)]
            length, number = max((match for match in found if match[1]), default=(0, 0))
            places += [number * 4 + 2 * (n == 0) + (n == length - 1) for n in range(length)] or [0]
        return places


def at(sentence, place):
    return sentence[place] if 0 <= place < len(sentence) else Word()
