from support.cli import i2a_json

from i2a_ros.bench.recognise import judged, summary


def test_a_wrong_guess_is_counted_apart_from_a_refusal():
    answers = [((4,), 4), ((), 0), ((), 4), ((4, 5), 4), ((5,), 4), ((5,), 0)]
    (row,) = summary([judged("words", "", best, meant) for best, meant in answers])
    assert (row.trials, row.right, row.wrong_guesses) == (6, 2, 2)


def test_the_command(tmp_path):
    (tmp_path / "lean.yaml").write_text("perception: {sam: never}\nrecognition: {words: measured, encoder: none}")
    code, document = i2a_json("bench", "recognise", "--seeds", "4:5", "--config", tmp_path / "lean.yaml")
    rows = {row["measure"]: row for row in document["rows"]}
    assert code == 0
    assert rows["words"]["right"] == rows["same id"]["right"] == 8
    assert rows["centre, mm"]["p95"] < 2
