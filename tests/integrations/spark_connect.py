"""Both functions against a Spark Connect server on loopback, which starts and ends with this."""

import os

from pyspark.sql import SparkSession

import identifinder
from identifinder.informativeness import Statistics
from identifinder.integrations.spark import statistics, with_entities

TEXTS = ["Ada Lovelace left London 😀 for Rome.", None, "", "We met José Núñez in Lima."] * 3

# The server then takes a free port, and the client asks it which.
os.environ["SPARK_TESTING"] = "1"
settings = {
    "spark.connect.grpc.binding.address": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "spark.ui.enabled": "false",
}
with SparkSession.builder.remote("local[1]").config(map=settings).getOrCreate() as spark:
    assert ".connect." in type(spark).__module__
    frame = spark.createDataFrame(enumerate(TEXTS), "id int, text string").repartition(3)
    # The shipped model refers to its lexicon by checksum. One model is sent twice.
    for model in ("news.idf", "en", "news.idf"):
        rows = with_entities(frame, model, confidence=True).orderBy("id").collect()
        tagged = identifinder.load(model).tag_many([t or "" for t in TEXTS], confidence=True)
        assert rows[0].entities and rows[1].entities is None
        assert [[tuple(entity) for entity in row.entities or ()] for row in rows] == [
            [(e.start, e.end, e.label, e.text, e.confidence) for e in d.entities] for d in tagged
        ]
    ours, expected = statistics(frame), Statistics(filter(None, TEXTS))
    assert ours.scores(warn=False).top(99) == expected.scores(warn=False).top(99)
