"""Step 4 of the English recipe: BERT labels the disputed sentences. Run it again to resume."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

from models.recipes import records
from models.recipes.passages import words
from models.recipes.sources import VOTED

MODEL = "dslim/bert-base-NER"


class Arbiter:
    """The network, quantised to run on a CPU."""

    def __init__(self, work: Path, model: str) -> None:
        import onnxruntime
        from transformers import AutoConfig, AutoTokenizer

        path = work / "bert-int8.onnx"
        if not path.exists():
            _export(model, path)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._network = onnxruntime.InferenceSession(path, options)
        self._tokenizer = AutoTokenizer.from_pretrained(model)
        self._tags = AutoConfig.from_pretrained(model).id2label

    def mentions(self, text: str, start: int, end: int) -> list[list[Any]]:
        """The names in a stretch of text, each as [start, end, label, confidence]."""
        spans = words(text, start, end)
        pieces = self._tokenizer(
            [text[a:b] for a, b in spans], is_split_into_words=True, truncation=True, max_length=512
        )
        (logits,) = self._network.run(None, {"pieces": np.array([pieces["input_ids"]])})
        chances = np.exp(logits[0]) / np.exp(logits[0]).sum(axis=1, keepdims=True)
        tags, sure = ["O"] * len(spans), [0.0] * len(spans)
        # Backwards, so that a word's first piece has the last say.
        for word, row in zip(pieces.word_ids()[::-1], chances[::-1], strict=True):
            if word is not None:
                tags[word], sure[word] = self._tags[int(row.argmax())], float(row.max())
        found = records.mentions_of(tags, [(number, number + 1) for number in range(len(spans))])
        return [[spans[a][0], spans[b - 1][1], c, round(min(sure[a:b]), 2)] for a, b, c in found]


def _export(model: str, path: Path) -> None:
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModelForTokenClassification

    class Logits(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.network = AutoModelForTokenClassification.from_pretrained(
                model, attn_implementation="eager"
            )

        def forward(self, pieces: torch.Tensor) -> torch.Tensor:
            return self.network(input_ids=pieces).logits

    exact, partial = path.with_suffix(".exact"), path.with_suffix(".partial")
    torch.onnx.export(
        Logits().eval(),
        (torch.ones(1, 20, dtype=torch.long),),
        exact,
        input_names=["pieces"],
        dynamic_axes={"pieces": {1: "length"}},
        dynamo=False,
    )
    # Seven bits, since eight can overflow on processors without VNNI.
    quantize_dynamic(
        exact, partial, per_channel=True, reduce_range=True, op_types_to_quantize=["MatMul"]
    )
    partial.replace(path)
    exact.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", default=MODEL, help="a folder that holds the teacher")
    arguments = parser.parse_args()
    arbiter = Arbiter(arguments.work, arguments.model)

    def label(document: dict[str, Any]) -> list[list[Any]]:
        text, disputed = document["text"], document["draft"]["disputed"]
        return [mention for span in disputed for mention in arbiter.mentions(text, *span)]

    for source, count in VOTED.items():
        documents = records.labelled(arguments.work, source, ["draft"], count)
        records.answer(arguments.work / "bert", source, documents, lambda part: map(label, part))


if __name__ == "__main__":
    main()
