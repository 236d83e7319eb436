"""Steps 2 and 4 of the English recipe: a teacher labels the text. Run it again to resume."""

import argparse
import multiprocessing
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch

from models.recipes import records
from models.recipes.passages import passages, words

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
MODELS = {"bert": "dslim/bert-base-NER", "trf": "en_core_web_trf", "lg": "en_core_web_lg"}
SHARD = 250
BATCH = 128
_UNUSED_PIPES = ["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer"]

# A teacher gives each passage its [start, end, label] spans, with a confidence where it has one.
Teacher = Callable[[Sequence[str]], list[list[Any]]]


def encoded(tokenizer: Any, batch: Sequence[Sequence[str]]) -> tuple[dict[str, Any], torch.Tensor]:
    """A transformer's input for lists of words, and the place of each word's first piece.

    Words that are cut off, or that have no piece, get place 0.
    """
    pieces = tokenizer(
        batch, is_split_into_words=True, truncation=True, max_length=512, padding=True
    )
    places = [[0] * max(map(len, batch)) for _ in batch]
    for row, place_of in enumerate(places):
        for place, word in enumerate(pieces.word_ids(row)):
            if word is not None and not place_of[word]:
                place_of[word] = place
    inputs = {name: torch.tensor(values, device=DEVICE) for name, values in pieces.items()}
    return inputs, torch.tensor(places, device=DEVICE)


def word_logits(model: Any, inputs: dict[str, Any], places: torch.Tensor) -> torch.Tensor:
    torch.backends.cuda.enable_cudnn_sdp(False)  # It plans anew for each length of batch.
    with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
        logits = model(**inputs).logits
    return torch.take_along_dim(logits, places[..., None], dim=1).float()


def _transformers_teacher(name: str) -> Teacher:
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
    model = AutoModelForTokenClassification.from_pretrained(name).to(DEVICE).eval()
    tag_of = model.config.id2label

    @torch.inference_mode()
    def label(texts: Sequence[str]) -> list[list[Any]]:
        spans = [words(text, 0, len(text)) for text in texts]
        batch = [[text[a:b] for a, b in row] for text, row in zip(texts, spans, strict=True)]
        inputs, places = encoded(tokenizer, batch)
        sure, best = word_logits(model, inputs, places).softmax(-1).max(-1)
        best[places == 0] = model.config.label2id["O"]
        found = []
        for row, tags, chances in zip(spans, best.tolist(), sure.tolist(), strict=True):
            numbered = [(number, number + 1) for number in range(len(row))]
            mentions = records.mentions_of([tag_of[tag] for tag in tags[: len(row)]], numbered)
            found.append(
                [[row[a][0], row[b - 1][1], c, round(min(chances[a:b]), 2)] for a, b, c in mentions]
            )
        return found

    return label


def _spacy_teacher(name: str) -> Teacher:
    import spacy

    if DEVICE == "cuda":
        torch.set_float32_matmul_precision("high")
        spacy.require_gpu()
    pipeline = spacy.load(name, exclude=_UNUSED_PIPES)
    return lambda texts: [
        [[entity.start_char, entity.end_char, entity.label_] for entity in passage.ents]
        for passage in pipeline.pipe(texts, batch_size=BATCH)
    ]


@cache
def _teacher(kind: str, model: str) -> Teacher:
    torch.set_num_threads(1)
    return _spacy_teacher(model) if kind in ("trf", "lg") else _transformers_teacher(model)


def _label_shard(kind: str, model: str, shard: tuple[Path, list[str]]) -> None:
    path, texts = shard
    work = [(n, a, text[a:b].rstrip()) for n, text in enumerate(texts) for a, b in passages(text)]
    work.sort(key=lambda passage: len(passage[2]))
    found: list[list[Any]] = [[] for _ in texts]
    for first in range(0, len(work), BATCH):
        batch = work[first : first + BATCH]
        answers = _teacher(kind, model)([passage for _, _, passage in batch])
        for (number, offset, _), mentions in zip(batch, answers, strict=True):
            found[number] += [[offset + a, offset + b, *rest] for a, b, *rest in mentions]
    records.save(path, map(sorted, found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("teacher", choices=[*MODELS, "tuned"])
    parser.add_argument("--model", help="a folder that holds the teacher")
    parser.add_argument("--jobs", type=int, default=1, help="processes to label with")
    arguments = parser.parse_args()
    work, kind = arguments.work, arguments.teacher
    model = arguments.model or MODELS.get(kind, str(work / "tuned-model"))
    shards = []
    for path in sorted(work.glob("texts/*.jsonl")):
        texts = [record["text"] for record in records.load(path)]
        for first in range(0, len(texts), SHARD):
            target = work / kind / f"{path.stem}.{first:06}.jsonl"
            if not target.exists():
                shards.append((target, texts[first : first + SHARD]))
    with multiprocessing.get_context("spawn").Pool(arguments.jobs) as pool:
        labelled = pool.imap_unordered(partial(_label_shard, kind, model), shards)
        for done, _ in enumerate(labelled, 1):
            print(f"\r{kind}: {done} of {len(shards)} shards", end="", flush=True)
    print()


if __name__ == "__main__":
    main()
