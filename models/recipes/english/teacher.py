"""Step 3 of the English recipe: a transformer labels the sentences that the draft doubts.

Sources take turns, so the job can be stopped at any time. Run it again to resume.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
import torch

from benchmarks.convention.mentions import Mention
from models.recipes import records
from models.recipes.english.sources import TAUGHT

MODEL = "en_core_web_trf"
DOCUMENTS_A_TURN = 60


class EightBitLinear(torch.nn.Module):
    """A linear layer in 8-bit integers, with a scale for each token and for each output.

    RoBERTa's few huge channels would swamp the rest, so the first batch shows which they are, and
    half of their size moves into the weights (Xiao et al., 2023, "SmoothQuant").
    """

    def __init__(self, exact: torch.nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = exact.weight.detach(), exact.bias.detach()
        self.packed = None

    def _pack(self, rows: torch.Tensor) -> None:
        self.shrink = (self.weight.abs().amax(0) / rows.abs().amax(0).clamp(min=0.1)).sqrt()
        weight = self.weight / self.shrink
        self.steps = weight.abs().amax(1) / 127
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        integers = (weight / self.steps[:, None]).round().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(integers, list(rows.shape))

    def forward(self, batch: torch.Tensor) -> torch.Tensor:
        rows = batch.flatten(0, -2)
        if self.packed is None:
            self._pack(rows)
        rows = rows * self.shrink
        step = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)) / 127
        integers = rows.div_(step).add_(128.5).to(torch.uint8)
        operands = integers, 1.0, 128, self.packed, self.steps, self.zeros, None
        sums = torch.ops.onednn.qlinear_pointwise(*operands, 1.0, 0, torch.float32, "none", [], "")
        return torch.addcmul(self.bias, sums, step, out=sums).unflatten(0, batch.shape[:-1])


def quick_pipeline() -> Any:
    """The recogniser alone, in 8 bits, reading each word once and not in overlapping windows."""
    pipeline = spacy.load(MODEL, enable=["transformer", "ner"])
    for node in pipeline.get_pipe("transformer").model.walk():
        if "stride" in node.attrs:
            node.attrs.update(stride=400, window=400)
        for shim in node.shims:
            for module in list(shim._model.modules()):
                for name, child in module.named_children():
                    if isinstance(child, torch.nn.Linear):
                        setattr(module, name, EightBitLinear(child))
    return pipeline


def label(pipeline: Any, documents: Sequence[Any]) -> list[list[Mention]]:
    work = [
        (document["text"][start:end], (number, start))
        for number, document in enumerate(documents)
        for start, end in document["doubted"]
    ]
    work.sort(key=lambda item: -len(item[0]))  # Less padding.
    found: list[list[Mention]] = [[] for _ in documents]
    for passage, (number, offset) in pipeline.pipe(work, as_tuples=True, batch_size=8):
        found[number] += [
            (offset + span.start_char, offset + span.end_char, span.label_) for span in passage.ents
        ]
    return [sorted(mentions) for mentions in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("work", type=Path)
    work = parser.parse_args().work
    pipeline = quick_pipeline()
    waiting = {source: records.load(work / "draft" / f"{source}.jsonl") for source in TAUGHT}
    words, turns = Counter[str](), Counter[str]()
    while waiting:
        source = min(waiting, key=lambda source: words[source] / TAUGHT[source])
        documents = waiting[source][:DOCUMENTS_A_TURN]
        del waiting[source][:DOCUMENTS_A_TURN]
        path = work / "teacher" / f"{source}.{turns[source]:04}.jsonl"
        if not path.exists():
            records.save(path, label(pipeline, documents))
        turns[source] += 1
        words[source] += sum(
            len(document["text"][start:end].split())
            for document in documents
            for start, end in document["doubted"]
        )
        print(f"{path.name}: {words.total():,} words so far", flush=True)
        if not waiting[source]:
            del waiting[source]


if __name__ == "__main__":
    main()
