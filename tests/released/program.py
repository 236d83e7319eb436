"""A user's program, written against release 0.1 from its manual. It must never need an edit.

It uses models that it trains itself, and returns only what no better model would change.
"""

import pickle
from pathlib import Path

import identifinder
from identifinder import Document, Entity, IdentifinderError, InputError, ModelError, Tagger
from identifinder.commands import main
from identifinder.formats import read_lines, stream
from identifinder.informativeness import Scores, Statistics, collect, score
from identifinder.lexicon import build_lexicon
from identifinder.text import tokenize

PEOPLE = ["Ada Byron", "Suvi Tarnock", "Ole Brandt", "Mina Okafor", "Ravi Menon"]
PLACES = ["Dunsk", "Port Ambrel", "Velmor", "Ostrava"]
TEXTS = [f"Then {person} sailed to {place} ." for person in PEOPLE for place in PLACES]
TEXT = TEXTS[1]


def labelled():
    for number, text in enumerate(TEXTS * 4):
        document = Document.from_tokens([text.split()], id=number)
        to = text.index(" sailed to ")
        spans = [(5, to, "PER"), (to + 11, len(text) - 2, "LOC")]
        document.entities = [Entity(a, b, label, text[a:b]) for a, b, label in spans]
        yield document


def names(document):
    return [[e.start, e.end, e.label, e.text] for e in document.entities]


def formats():
    found = {}
    for format in ("jsonl", "conll", "sgml", "brat"):
        identifinder.write(labelled(), f"data-{format}", format=format)
        found[format] = names(identifinder.read(f"data-{format}", format=format)[0])
    keys = {"data_key": "body", "from_name": "ents", "to_name": "doc"}
    identifinder.write(labelled(), "tasks.json", format="label-studio", **keys)
    identifinder.write(labelled(), "data.jsonl.gz")
    found["only"] = names(next(stream(["data.jsonl.gz"], only_labels=["P*"], skip_bad=True)))
    Path("lines.txt").write_bytes("José\n\nBo\n".encode("latin-1"))
    found["lines"] = read_lines("lines.txt", encoding="latin-1")
    found["split"] = [d.id for d in stream("lines.txt", encoding="latin-1", split="line")]
    found["notebook"] = "<mark" in next(labelled())._repr_html_()
    return found


def tagging():
    build_lexicon(TEXTS * 4, name="small", dimensions=16).save("small.lex")
    documents = list(labelled())
    identifinder.train(
        documents[20:],
        preset="full",
        lexicon="small.lex",
        dev=documents[:20],
        unlabelled=TEXTS,
        gazetteers={"LOC": PLACES},
        licence="CC0",
        seed=1,
    ).save("mine.idf")
    tagger = pickle.loads(pickle.dumps(identifinder.load(Path("mine.idf"))))
    sure = tagger.tag(TEXT, confidence=True, min_confidence=0.1, recall=1)
    spans = tagger.spans(["", TEXT], confidence=True, threads=2)
    result = identifinder.evaluate(documents, tagger.tag_many(documents), seen=tagger.has_seen)
    return {
        "tagger": [isinstance(tagger, Tagger), sorted(tagger.labels), tagger.has_seen("Dunsk")],
        "tag": [names(sure), all(0.1 <= e.confidence <= 1 for e in sure.entities)],
        "many": [names(d) for d in tagger.tag_many(iter(TEXTS[:2]), threads=2)],
        "spans": [spans.document.tolist(), spans.start.tolist(), spans.end.tolist()],
        "span labels": [[spans.labels[label] for label in spans.label], len(spans.confidence)],
        "posteriors": list(tagger.posteriors(TEXT).shape),
        "adapted": names(tagger.adapt(TEXTS).always_tag({"VERB": ["sailed"]}).tag(TEXT)),
        "tokens": [list(map(list, part)) for part in tokenize(TEXT)],
        "scores": [result.f1, result.classes["PER"].recall, result.muc.f1, result.unseen.gold],
    }


def informativeness():
    scores = score(TEXTS, passages=0, warn=False)
    merged = Statistics(TEXTS[:2]).add(TEXTS[2:5]).merge(Statistics(TEXTS[5:])).scores(warn=False)
    counted = collect(TEXTS, passages=None, split_tokens=True, warn=False)
    return {
        "kinds": [isinstance(scores, Scores), isinstance(counted, Statistics)],
        "row": {name: round(v, 6) for name, v in scores["Dunsk"].items() if name != "word"},
        "top": [row["word"] for row in scores.top(3, by="idf")],
        "first": scores.words[scores.ranking("frequency")[0]],
        "find": scores.find(["dunsk", "tea"]).tolist(),
        "merged": merged.mixture.tolist() == scores.column("mixture").tolist(),
        "totals": [scores.total_documents, scores.total_tokens],
    }


def errors():
    Path("bad.jsonl").write_text('{"text": "a"}\n{"text": 1}\n')
    found = []
    for call, path in ((identifinder.read, "bad.jsonl"), (identifinder.load, "bad.jsonl")):
        try:
            call(path)
        except IdentifinderError as error:
            found.append([isinstance(error, InputError), isinstance(error, ModelError)])
    return [*found, issubclass(identifinder.IdentifinderWarning, Warning)]


def commands():
    identifinder.write(labelled(), "gold.conll")
    Path("raw.txt").write_text("\n".join(TEXTS))
    Path("verbs.txt").write_text("sailed\n")
    lines = [
        "check gold.conll --json",
        "convert gold.conll --to jsonl -o gold.jsonl",
        "lexicon raw.txt --split line --dimensions 16 --min-count 1 -o raw.lex",
        "train gold.conll --preset classic --case upper -o classic.idf",
        "train gold.jsonl --lexicon raw.lex --gazetteer VERB=verbs.txt --seed 2 -o full.idf",
        "train gold.jsonl --base full.idf -o better.idf",
        "tag raw.txt -m full.idf --split line --always-tag VERB=verbs.txt --threads 2 -o out.csv",
        "evaluate gold.conll -m better.idf --predictions gold.jsonl --report errors.html",
        "explain Dunsk -m full.idf --json",
        "info full.idf --json",
        "score raw.txt --split line --by ridf --top 3 -o words.tsv",
    ]
    return {
        "status": {line: main([*line.split(), "--quiet"]) for line in lines},
        "csv": Path("out.csv").read_text().splitlines()[:4],
        "tsv": Path("words.tsv").read_text().splitlines()[0],
    }


PARTS = [formats, tagging, informativeness, errors, commands]
