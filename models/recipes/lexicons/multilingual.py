"""Build the multilingual lexicon from the word pieces of XLM-RoBERTa, and English names."""

import argparse
import json
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from identifinder.lexicon import Lexicon, load_lexicon
from identifinder.lexicon.contents import CONTINUATION
from identifinder.lexicon.vectors import packed, principal_components, standardised, unit_rows
from identifinder.support.arrays import Scores
from models.recipes.lexicons.assembly import PROFILE_DIMENSIONS

SOURCE = "FacebookAI/xlm-roberta-base"
LICENCE = """\
CC BY-SA 4.0. Derived from the input embeddings of XLM-RoBERTa base (Conneau et al., Meta; MIT), \
and from the names and name profiles of the English lexicon, which has its own credits."""

DIMENSIONS = 128
NAMES = 70_000
TRAITS = ("lists", "name_profile")
_FITTED_WORDS = 120_000
_RIDGE = 1.0
_NEARLY_ALWAYS_CAPITALISED = 6


def word_pieces() -> tuple[list[str], Scores]:
    """The pieces, most frequent first, and their embeddings."""
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    tokenizer = json.loads(Path(hf_hub_download(SOURCE, "tokenizer.json")).read_bytes())
    special = {token["content"] for token in tokenizer["added_tokens"]}
    rows = {
        piece[1:] if piece[0] == "▁" else CONTINUATION + piece: row
        for row, (piece, _) in enumerate(tokenizer["model"]["vocab"])
        if piece not in special and piece != "▁" and piece.isprintable()
    }
    with safe_open(hf_hub_download(SOURCE, "model.safetensors"), "numpy") as weights:
        table = weights.get_tensor("roberta.embeddings.word_embeddings.weight")
    return list(rows), table[list(rows.values())]


def centred_by_script(pieces: Sequence[str], table: Scores) -> Scores:
    """Otherwise the leading components would only tell one script from another."""
    scripts = np.array([unicodedata.name(piece[-1], "").partition(" ")[0] for piece in pieces])
    names, counts = np.unique(scripts, return_counts=True)
    scripts[np.isin(scripts, names[counts < 200])] = "LATIN"
    for script in np.unique(scripts):
        table[scripts == script] -= table[scripts == script].mean(axis=0)
    return unit_rows(table)


def unpacked(lexicon: Lexicon) -> Scores:
    return np.hstack([lexicon.vectors & 15, lexicon.vectors >> 4]) / np.float32(7.5) - 1


def averaging(words: Sequence[str], rows: Mapping[str, int]) -> csr_array:
    """``[word, piece]``: the weights that make each word the mean of its pieces."""
    cuts = []
    for word in words:
        cut, start = [], 0
        while start < len(word):
            prefix = CONTINUATION if start else ""
            ends = range(len(word), start, -1)
            end = next((end for end in ends if prefix + word[start:end] in rows), start + 1)
            cut.append(rows.get(prefix + word[start:end], 0))
            start = end
        cuts.append(cut)
    sizes = np.array([len(cut) for cut in cuts])
    cells = np.repeat(1 / sizes, sizes), np.concatenate(cuts), np.append(0, sizes.cumsum())
    return csr_array(cells, (len(words), len(rows)), np.float32)


def piece_meanings(words: Sequence[str], multilingual: Lexicon) -> Scores:
    """The mean of each word's pieces, without the profile, which came from another lexicon."""
    rows = {piece: row for row, piece in enumerate(multilingual.words.split("\n"))}
    means = averaging(words, rows) @ unpacked(multilingual)[:, PROFILE_DIMENSIONS:]
    return (means - means.mean(axis=0)) / means.std(axis=0)


def multilingual_lexicon(pieces: Sequence[str], table: Scores, english: Lexicon) -> Lexicon:
    """The pieces of all languages lie in one space, so a map to profiles fitted in English holds.

    Names are spelled alike in many languages, and get entries of their own.
    """
    rows = {piece: row for row, piece in enumerate(pieces)}
    words = english.words.split("\n")
    profiles = unpacked(english)[:, :PROFILE_DIMENSIONS]
    inputs, targets = averaging(words[:_FITTED_WORDS], rows) @ table, profiles[:_FITTED_WORDS]
    mean_input, mean_target = inputs.mean(axis=0), targets.mean(axis=0)
    inputs -= mean_input
    ridge = _RIDGE * np.eye(table.shape[1], dtype=np.float32)
    slopes = np.linalg.solve(inputs.T @ inputs + ridge, inputs.T @ (targets - mean_target))
    guesses = table @ slopes + (mean_target - mean_input @ slopes)
    meanings = principal_components(table, DIMENSIONS - PROFILE_DIMENSIONS, table[::3])
    meanings = standardised(meanings)

    column = {name: english.traits[:, i] for i, name in enumerate(english.trait_names)}
    proper = (column["capitalisation"] >= _NEARLY_ALWAYS_CAPITALISED) & (column["name_profile"] > 1)
    names = [row for row in np.flatnonzero(proper) if words[row][0].isupper() and words[row][2:]]
    added = [row for row in names if words[row] not in rows][:NAMES]
    spellings = [words[row] for row in added]
    vectors = np.block(
        [[guesses, meanings], [profiles[added], averaging(spellings, rows) @ meanings]]
    )
    rows |= {word: len(pieces) + number for number, word in enumerate(spellings)}
    traits = np.zeros((len(rows), len(TRAITS)), np.uint16)
    for row in names:
        if words[row] in rows:
            traits[rows[words[row]]] = [column[name][row] for name in TRAITS]
    return Lexicon(
        "multilingual",
        LICENCE,
        "\n".join(rows),
        packed(vectors),
        traits,
        TRAITS,
        english.phrases,
        english.phrase_lists,
        has_pieces=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True)
    output = parser.parse_args().output
    pieces, table = word_pieces()
    multilingual_lexicon(pieces, centred_by_script(pieces, table), load_lexicon("en")).save(output)


if __name__ == "__main__":
    main()
