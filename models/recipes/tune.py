"""Step 3 of the English recipe: fine-tune a third teacher that follows the convention.

The first two learnt from news. This one learns from web text and tweets labelled by people, and
from news and encyclopedia text where the first two agree.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import (
    AutoModelForTokenClassification,
    AutoTokenizer,
    get_linear_schedule_with_warmup,
)

from models.recipes import records
from models.recipes.names import NAME_CLASSES, names
from models.recipes.passages import passages, words
from models.recipes.records import Mention
from models.recipes.teachers import DEVICE, encoded, word_logits

TAGS = ["O", *(f"{edge}-{name}" for name in NAME_CLASSES for edge in "BI")]
UNKNOWN = -100
TRUSTED = {"ewt": 2, "wnut": 1, "btc": 1}  # Copies in each pass.
CHECKED = ("crossner", "redocred")
SAMPLED = {"wikinews": 1000, "wikipedia": 400, "senate": 200, "litbank": 15}  # Documents a pass.
PASSES = 4
BATCH = 32
RECASED = 0.16

Example = tuple[list[str], list[int]]


def _tags(mentions: Sequence[Mention], spans: Sequence[tuple[int, int]]) -> list[int]:
    tag_at = {}
    for start, end, label in mentions:
        tag_at |= dict.fromkeys(range(start, end), TAGS.index(f"I-{label}"))
        tag_at[start] = TAGS.index(f"B-{label}")
    return [tag_at.get(start, 0) for start, _ in spans]


def _examples(document: dict[str, Any], first: str, seconds: Sequence[str]) -> Iterator[Example]:
    """Passages tagged by `first`. A word's tag is unknown unless one of `seconds` agrees."""
    text = document["text"]
    opinions = [names(text, document[who]) for who in (first, *seconds)]
    for start, end in passages(text):
        spans = words(text, start, end)
        votes = [_tags([m for m in found if start <= m[0] < end], spans) for found in opinions]
        tags = [tag if tag in others else UNKNOWN for tag, *others in zip(*votes, strict=True)]
        yield [text[a:b] for a, b in spans], tags


def _recased(example: Example, chance: random.Random) -> Example:
    if chance.random() >= RECASED:
        return example
    recase = chance.choice([str.lower, str.lower, str.upper])
    return list(map(recase, example[0])), example[1]


def _batches(work: Path, chance: random.Random) -> Iterator[list[Example]]:
    documents = {
        source: records.labelled(work, source, ["bert", "trf"])
        for source in (*TRUSTED, *CHECKED, *SAMPLED)
    }
    for _ in range(PASSES):
        chosen = [(d, "human", ["human"]) for s, n in TRUSTED.items() for d in documents[s] * n]
        chosen += [(d, "human", ["bert", "trf"]) for s in CHECKED for d in documents[s]]
        for source, count in SAMPLED.items():
            sample = chance.sample(documents[source], min(count, len(documents[source])))
            chosen += [(document, "trf", ["bert"]) for document in sample]
        examples = [_recased(e, chance) for choice in chosen for e in _examples(*choice)]
        chance.shuffle(examples)
        for first in range(0, len(examples), BATCH):
            yield examples[first : first + BATCH]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", default="FacebookAI/roberta-base")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    batches = list(_batches(arguments.work, random.Random(0)))
    tokenizer = AutoTokenizer.from_pretrained(arguments.model, add_prefix_space=True)
    model = AutoModelForTokenClassification.from_pretrained(
        arguments.model,
        id2label=dict(enumerate(TAGS)),
        label2id={tag: number for number, tag in enumerate(TAGS)},
    )
    model.to(DEVICE).train()
    optimiser = torch.optim.AdamW(model.parameters(), lr=4e-5, fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, len(batches) // 15, len(batches))
    for step, batch in enumerate(batches):
        inputs, places = encoded(tokenizer, [passage for passage, _ in batch])
        padded = [tags + [UNKNOWN] * (places.shape[1] - len(tags)) for _, tags in batch]
        targets = torch.tensor(padded, device=DEVICE).masked_fill(places == 0, UNKNOWN)
        logits = word_logits(model, inputs, places)
        loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), targets.flatten())
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        if step % 200 == 0:
            print(f"step {step} of {len(batches)}: loss {loss.item():.4f}", flush=True)
    model.save_pretrained(arguments.work / "tuned-model")
    tokenizer.save_pretrained(arguments.work / "tuned-model")


if __name__ == "__main__":
    main()
