"""How much ``redact`` hides and spoils, and how fast, beside Presidio.

python -m benchmarks.redaction [accuracy] [speed] [memory] [--tuning] [--cache FOLDER]
"""

import argparse
import hashlib
import json
import random
import re
import tarfile
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpora, timing
from benchmarks.markdown import print_table
from identifinder.redaction import Redactor
from identifinder.text import tokenize

# Labelled in the corpora, but no identifiers: hiding them counts neither way. Nor are ages to 89.
NO_SECRETS = {
    "TITLE",
    "NRP",
    "SEXO_SUJETO_ASISTENCIA",
    "FAMILIARES_SUJETO_ASISTENCIA",
    "PROFESION",
    "OTROS_SUJETO_ASISTENCIA",
}
AGES = {"AGE", "EDAD_SUJETO_ASISTENCIA"}
PRESIDIO_MODELS = {"en": "en_core_web_lg", "es": "es_core_news_md"}


class Example(NamedTuple):
    text: str
    spans: list[tuple[int, int, str]]

    def secrets(self) -> list[tuple[int, int, str]]:
        def is_secret(start: int, end: int, label: str) -> bool:
            if label in AGES:
                return any(int(age) > 89 for age in re.findall(r"\d+", self.text[start:end]))
            return label not in NO_SECRETS

        return [span for span in self.spans if is_secret(*span)]


def presidio_synth(tuning: bool) -> list[Example]:
    """The templates with even numbers are for tuning, and those with odd ones are kept out."""
    rows = json.loads((corpora.ROOT / "presidio-synth" / "synth_dataset_v2.json").read_bytes())
    return [
        Example(
            row["full_text"],
            [(s["start_position"], s["end_position"], s["entity_type"]) for s in row["spans"]],
        )
        for row in rows
        if (row["template_id"] % 2 == 0) == tuning
    ]


def meddocan(tuning: bool) -> list[Example]:
    folder = f"/{'dev' if tuning else 'test'}/"
    with tarfile.open(corpora.ROOT / "meddocan" / "meddocan-brat.tar.xz") as archive:
        files = {
            member.name: archive.extractfile(member).read().decode()
            for member in archive
            if member.isfile() and folder in member.name
        }
    examples = []
    for name in sorted(name for name in files if name.endswith(".ann")):
        rows = re.findall(r"^T\d+\t(\S+) (\d+) (\d+)", files[name], re.MULTILINE)
        spans = [(int(start), int(end), label) for label, start, end in rows]
        examples.append(Example(files[name.removesuffix("ann") + "txt"], spans))
    return examples


CORPORA = {"presidio-synth": (presidio_synth, "en"), "meddocan": (meddocan, "es")}


@cache
def presidio(language: str) -> Callable[[Sequence[str]], list[str]]:
    """With its default recognisers and a spaCy model, batched. It masks what it finds."""
    import tldextract
    from presidio_analyzer import AnalyzerEngine, BatchAnalyzerEngine
    from presidio_analyzer.nlp_engine import NlpEngineProvider

    # Its check of e-mail addresses would fetch a list, of which the package has a copy.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    __import__(PRESIDIO_MODELS[language])  # Or Presidio would try to download it.
    provider = NlpEngineProvider()
    provider.nlp_configuration["models"] = [
        {"lang_code": language, "model_name": PRESIDIO_MODELS[language]}
    ]
    # By default it leaves organisations, which both corpora count as secrets.
    ignored = provider.nlp_configuration["ner_model_configuration"]["labels_to_ignore"]
    ignored[:] = [label for label in ignored if label not in ("ORG", "ORGANIZATION")]
    engine = AnalyzerEngine(nlp_engine=provider.create_engine(), supported_languages=[language])

    def masked(texts: Sequence[str]) -> list[str]:
        results = BatchAnalyzerEngine(engine).analyze_iterator(texts, language, batch_size=64)
        masks = [list(text) for text in texts]
        for mask, found in zip(masks, results, strict=True):
            for each in found:
                mask[each.start : each.end] = "*" * (each.end - each.start)
        return ["".join(mask) for mask in masks]

    return masked


def cached_presidio(folder: Path | None, language: str, texts: list[str]) -> list[str]:
    digest = hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:12]
    path = folder and folder / f"presidio-{digest}.json"
    if path and path.exists():
        return json.loads(path.read_text())
    masked = presidio(language)(texts)
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(masked))
    return masked


class Score(NamedTuple):
    """A secret is hidden if none of its letters and digits is left. A word is spoiled if it is
    in no labelled span and has lost a character.
    """

    secrets: Counter[str]
    hidden: Counter[str]
    words: int
    spoiled: int

    @classmethod
    def of(cls, examples: list[Example], masked: list[str]) -> "Score":
        secrets, hidden, words, spoiled = Counter(), Counter(), 0, 0
        for example, output in zip(examples, masked, strict=True):
            for start, end, label in example.secrets():
                secrets[label] += 1
                hidden[label] += not any(map(str.isalnum, output[start:end]))
            for word in re.finditer(r"[^\W_]+", example.text):
                if not any(s < word.end() and word.start() < e for s, e, _ in example.spans):
                    words += 1
                    spoiled += output[word.start() : word.end()] != word[0]
        return cls(secrets, hidden, words, spoiled)


def accuracy(arguments: argparse.Namespace) -> None:
    for name, (read, language) in CORPORA.items():
        examples = read(arguments.tuning)
        texts = [example.text for example in examples]
        ours = [each.text for each in Redactor(language, style="mask").redact_many(texts)]
        theirs = cached_presidio(arguments.cache, language, texts)
        scores = [Score.of(examples, masked) for masked in (ours, theirs)]
        secrets, words = scores[0].secrets, scores[0].words
        rows = [
            [label, f"{count:,}", *(f"{100 * s.hidden[label] / count:.1f}" for s in scores)]
            for label, count in secrets.most_common()
        ]
        total = secrets.total()
        shares = (f"{100 * score.hidden.total() / total:.1f}" for score in scores)
        rows.append(["Secrets wholly hidden", f"{total:,}", *shares])
        shares = (f"{100 * score.spoiled / words:.2f}" for score in scores)
        rows.append(["Other words spoiled", f"{words:,}", *shares])
        print_table(f"{name}, in percent", ["", "Count", "redact", "Presidio"], rows)


def speed_texts(characters: int) -> list[str]:
    texts = [text for text in corpora.speed_texts() if len(text) < 20_000]
    random.Random(0).shuffle(texts)
    size = 0
    return [text for text in texts if (size := size + len(text)) <= characters]


def token_count(texts: Sequence[str]) -> int:
    return sum(len(tokenize(text)[0]) for text in texts)


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def speed(arguments: argparse.Namespace) -> None:
    """In processor time, from a JSONL file to a JSONL file, with the model already loaded."""
    import identifinder
    from identifinder.formats import stream
    from identifinder.redaction import redact_files

    tagger = identifinder.load("en")
    sentences = [example.text for example in presidio_synth(tuning=False)]
    loads = {"News and essays": speed_texts(5_000_000), "presidio-synth": sentences * 20}
    rows = []
    for name, texts in loads.items():
        sample = sentences[:300] if name == "presidio-synth" else speed_texts(50_000)
        with tempfile.TemporaryDirectory() as folder:
            source, output = Path(folder) / "in.jsonl", Path(folder) / "out.jsonl"
            source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
            works = {
                "tag": lambda: identifinder.write(tagger.tag_many(stream(source)), output),  # noqa: B023
                **{
                    style: lambda r=Redactor(tagger, style=style): redact_files(source, output, r)  # noqa: B008, B023
                    for style in ("label", "mask", "numbered", "surrogate")
                },
                "Presidio": lambda: presidio("en")(sample),  # noqa: B023
            }
            presidio("en")(sample[:2])
            measures = {key: lambda work=work: cpu_seconds(work) for key, work in works.items()}
            seconds = timing.in_turn(arguments.repeats, measures)
        tokens = dict.fromkeys(works, token_count(texts)) | {"Presidio": token_count(sample)}
        rates = {key: tokens[key] / seconds[key] for key in works}
        rows += [
            [
                name,
                key,
                f"{rate:,.0f}",
                f"{rate / rates['tag']:.2f}",
                f"{rate / rates['Presidio']:,.0f}",
            ]
            for key, rate in rates.items()
        ]
    print_table("Speed", ["Text", "System or style", "Tokens/s", "× tag", "× Presidio"], rows)


def memory(arguments: argparse.Namespace) -> None:
    lines = [json.dumps({"text": text}).encode() + b"\n" for text in speed_texts(20_000_000)]
    rows = []
    for copies in (1, 10):
        process = timing.run([*timing.IDENTIFINDER, "redact", "-q"], lines * copies)
        rows.append([f"{20 * copies} MB", f"{process.peak_megabytes:.0f} MB"])
    print_table("Peak memory", ["JSONL on standard input", "redact"], rows)


def main() -> None:
    parts = {"accuracy": accuracy, "speed": speed, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--tuning", action="store_true", help="score the parts open to tuning")
    parser.add_argument("--cache", type=Path, metavar="FOLDER", help="keep Presidio's results here")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](arguments)


if __name__ == "__main__":
    main()
