import json

CONTENT = """\
Ada B-PER
left O
Rome B-LOC

Rome B-ORG
lost
it O

Rome B-ORG
met O
Ada O
Bob I-Per
"""


def test_each_problem_is_listed_with_its_line(run, save):
    path = save(CONTENT)
    status, out, _ = run("check", path)
    assert status == 1
    assert f"{path}:6: error: the line 'lost' has no tag" in out
    assert f"{path}:12: warning: tag that continues nothing" in out
    assert f"{path}:12: warning: label spelled in two ways: 'Per' and 'PER'" in out
    assert f"'Rome': LOC × 1 ({path}:3), ORG × 1 ({path}:9)" in out
    assert f"'Ada': PER × 1 ({path}:1), unmarked × 1 ({path}:11)" in out


def test_json_report(run, save):
    report = json.loads(run("check", save(CONTENT), "--json")[1])
    assert report["labels"] == {"PER": 1, "LOC": 1, "ORG": 1, "Per": 1}
    assert [each["line"] for each in report["problems"] if each["error"]] == [6]
    assert set(report["inconsistent"]) == {"Ada", "Rome"}


def test_a_sound_file_passes(run, save):
    status, out, _ = run("check", save("Ada B-PER\nleft O\n"))
    assert status == 0
    assert "No problems found." in out


def test_warnings_are_all_listed_and_do_not_fail(run, save):
    nested = {"text": "Bank of Rome", "entities": [[0, 12, "ORG"], [8, 12, "LOC"]]}
    status, out, _ = run("check", save([nested, nested, {**nested, "entities": []}]))
    assert status == 0
    assert out.count("'Rome' as LOC") == 2
    assert ":3: warning: text that is labelled differently elsewhere" in out


def test_too_many_classes_is_an_error(run, save):
    status, out, _ = run("check", save("".join(f"w{n}\tB-C{n}\nx\tO\n" for n in range(201))))
    assert status == 1
    assert "201, and the limit is 200" in out


def test_a_file_with_no_labels_does_not_pass_as_sound(run, save):
    status, out, _ = run("check", save("Ada left."))
    assert status == 1
    assert "no labelled document" in out


def test_names_that_the_tagger_could_never_find(run, save):
    spans = [[0, 3, "PER"], [8, 12, "LOC"], [15, 23, "ORG"]]
    path = save([{"text": "Hi"}, {"text": "Ada met Romeo. Big\n\nOil", "entities": spans}])
    found = [
        line for line in run("check", path)[1].splitlines() if ":2: warning: name that" in line
    ]
    assert [line.partition("never find: ")[2] for line in found] == [
        "'Rome' ends inside 'Romeo'",
        "'Big\\n\\nOil' runs over the end of a sentence",
    ]
