import datetime
import os
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import numpy as np
import pytest

import identifinder
from identifinder import InputError
from identifinder.informativeness import Statistics
from identifinder.informativeness.scores import COLUMNS
from tests.evaluation.news import news

sql = pytest.importorskip("pyspark.sql")
pytest.importorskip("pyarrow")
integration = pytest.importorskip("identifinder.integrations.spark")

ENVIRONMENT = {
    "SPARK_LOCAL_IP": "127.0.0.1",
    "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
    "PYSPARK_PYTHON": sys.executable,
    "PYTHONPATH": str(Path(identifinder.__file__).parents[1]),
}


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    """Two executors in processes of their own, all on loopback."""
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("Spark needs Java")
    scratch = tmp_path_factory.mktemp("spark")
    quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": quick_start,
        "spark.executor.extraJavaOptions": quick_start,
        "spark.local.dir": str(scratch),
        "spark.sql.warehouse.dir": str(scratch),
        "spark.ui.enabled": "false",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.cores.max": "2",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "16",
        **{f"spark.executorEnv.{name}": value for name, value in ENVIRONMENT.items()},
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in ENVIRONMENT.items():
            patch.setenv(name, value)
        builder = sql.SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
        with builder.getOrCreate() as session:
            yield session


def frame_of(spark, texts, partitions=4):
    return spark.createDataFrame(
        spark.sparkContext.parallelize([(t,) for t in texts], partitions), "text string"
    )


def records(entities):
    return None if entities is None else [entity.asDict() for entity in entities]


def test_two_executors_find_what_the_library_finds_in_a_real_corpus(spark, real_texts):
    tagged = integration.with_entities(frame_of(spark, real_texts), confidence=True)
    executor = sql.functions.expr("reflect('java.lang.System', 'getProperty', 'user.dir')")
    rows = tagged.withColumn("executor", executor).collect()
    expected = identifinder.load().tag_many(real_texts, confidence=True)
    assert [records(row.entities) for row in rows] == [
        msgspec.to_builtins(d.entities) for d in expected
    ]
    assert len({row.executor for row in rows}) == 2


def test_spark_connect_gives_what_the_library_gives(tagger, tmp_path):
    """In a process of its own, since one cannot hold both kinds of session."""
    pytest.importorskip("grpc")
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("Spark needs Java")
    tagger.save(tmp_path / "news.idf")
    script = Path(__file__).with_name("spark_connect.py")
    environment = os.environ | ENVIRONMENT
    subprocess.run([sys.executable, script], cwd=tmp_path, env=environment, check=True)


def test_other_columns_and_missing_texts_pass_through(spark, tagger):
    day = datetime.date(2020, 2, 29)
    texts = [None, "", "We met José Núñez in Lima 😀 and talked.", None, "The shop was shut."]
    frame = spark.createDataFrame(
        [(day, text, {"a": [1]}) for text in texts],
        "`a.day` date, body string, more map<string, array<int>>",
    )
    tagged = integration.with_entities(frame, tagger, text_column="body", output_column="names")
    assert tagged.columns == ["a.day", "body", "more", "names"]
    rows = tagged.collect()
    assert [row[:3] for row in rows] == [(day, text, {"a": [1]}) for text in texts]
    found = [(7, 17, "PER", "José Núñez"), (21, 25, "LOC", "Lima")]
    assert [row.names for row in rows] == [None, [], found, None, []]


def test_values_add_a_field(spark):
    frame = frame_of(spark, ["Ada Lovelace left on 5 June 1833.", ""], partitions=2)
    rows = integration.with_entities(frame, values=True).collect()
    assert [[name.value for name in row.entities] for row in rows] == [[None, "1833-06-05"], []]


def test_a_row_that_is_not_utf8_is_named(spark, tagger):
    rows = [(7, b"Ada left."), (8, "José left.".encode("latin-1"))]
    frame = spark.createDataFrame(rows, "id int, text binary").coalesce(1)
    frame = frame.selectExpr("id", "cast(text as string) as text")
    with pytest.raises(Exception, match=r"the row with id=8 is not UTF-8 at byte 3: b'Jos\\xe9"):
        integration.with_entities(frame, tagger).collect()
    mended = frame.selectExpr("make_valid_utf8(text) as text")
    assert integration.with_entities(mended, tagger).count() == 2


def test_statistics_equal_those_of_one_machine(spark):
    texts = [document.text for document in news(200)]
    frame = frame_of(spark, [*[None] * 100, "", *texts])
    ours = integration.statistics(frame).scores(warn=False)
    expected = Statistics(texts).scores(warn=False)
    assert (ours.words, ours.total_documents) == (expected.words, 200)
    for name in COLUMNS:
        if name != "word":
            assert np.array_equal(ours.column(name), expected.column(name))
    assert integration.statistics(frame.limit(0)).total_documents == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text_column": "body"}, "one of the columns .'id', 'text'., not 'body'"),
        ({"text_column": "id"}, "'id' holds int, not strings"),
        ({"output_column": "ID"}, "a column 'ID' already"),
        ({"min_confidence": 2}, "from 0 to 1"),
    ],
)
def test_bad_arguments_fail_on_the_driver(spark, tagger, options, message):
    with pytest.raises(InputError, match=message):
        integration.with_entities(
            spark.createDataFrame([], "id int, text string"), tagger, **options
        )


def test_redacting_gives_what_it_gives_on_one_machine(spark, tagger):
    rows = [("MRN 4471, a@b.org", "file 4471", 1), (None, "4471", 2), ("fine", None, 3)]
    frame = spark.createDataFrame(rows, "note string, `a.b` string, n int")
    with pytest.warns(identifinder.IdentifinderWarning, match="'a.b'|'n'"):
        redacted = integration.redacted(frame, "note", model=tagger, classes=["ID", "EMAIL"])
    assert redacted.schema == frame.schema
    assert list(map(tuple, redacted.collect())) == [
        ("MRN [ID], [EMAIL]", "file [ID]", 1),
        *rows[1:],
    ]
