import json
import socket
from dataclasses import replace

import psutil
import pytest
from distributed import LocalCluster
from support.coins import Coins, Episode, Job

from i2a_ros.bench.harness import cluster
from i2a_ros.bench.harness.run_folder import RunFolder
from i2a_ros.bench.harness.summary import Comparison
from i2a_ros.cli import output
from i2a_ros.cli.episodes import Harness
from i2a_ros.core.errors import BadInput

WON = Episode("wins", True, "succeeded", "")


@pytest.fixture(scope="module")
def scheduler():
    """With Dask's own defaults, under which a worker is a daemon."""
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as local:
        yield local.scheduler_address


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Gives the document of `--json`."""
    documents = []
    monkeypatch.setattr(output, "print_json", lambda document: documents.append(json.loads(json.dumps(document))))

    def run(*fates, config=None, against=None, scheduler=None):
        Harness(config, against, 1, scheduler, tmp_path / "run", True).run_and_show("", Coins(), [*map(Job, fates)])
        return documents.pop()

    return run


@pytest.fixture
def once(tmp_path):
    (tmp_path / "once.yaml").write_text("runtime: {retries: 0}")
    return tmp_path / "once.yaml"


@pytest.mark.parametrize("where", ["here", "on a cluster"])
def test_a_worker_is_kept_until_it_fails_and_that_costs_one_episode(run, once, where, tmp_path, request):
    address = request.getfixturevalue("scheduler") if where == "on a cluster" else None
    document = run("dies", "wins", "needs retries", "wins again", "raises", config=once, scheduler=address)
    died, first, lost, second, raised = document["episodes"]
    assert document["causes"] == {"crashed": ["dies", "raises"], "untrue success": ["needs retries"]}
    assert ("code -9" in died["message"], raised["message"]) == (True, "ValueError: a bug")
    assert first["process"] == second["process"] and not psutil.pid_exists(first["process"])
    assert (tmp_path / "run" / lost["report"]).read_text() == "the record"
    assert (tmp_path / "run" / "workers.log").read_text().count("tossing") == 5
    assert run("wins", config=once, scheduler=address)["episodes"] == [first]


def test_two_settings_are_compared_and_each_failure_is_one_click_away(run, once, tmp_path):
    document = run("wins", "needs retries", against=once)
    assert (document["against"]["only_first"], document["against"]["only_second"]) == (["needs retries"], [])
    assert 'href="against/report.html"' in (tmp_path / "run" / "report.html").read_text()
    page = (tmp_path / "run" / "against" / "report.html").read_text()
    assert 'href="failures/a%20b/report.html">needs retries<' in page and "<script>" not in page
    assert (tmp_path / "run" / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_bad_input_in_a_worker_ends_the_run(run):
    with pytest.raises(BadInput, match="a typo"):
        run("refuses")


def test_a_cluster_that_would_plan_otherwise_is_refused(run, scheduler, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")  # after the cluster's start, so only here
    with pytest.raises(BadInput, match="without an LLM, and this machine"):
        run("wins", scheduler=scheduler)


def test_a_scheduler_that_does_not_answer_is_named(run, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf, pytest.raises(BadInput, match="No Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        run("wins", scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


def test_the_p_value_is_mcnemars():
    first = [replace(WON, fate=str(number)) for number in range(8)]
    comparison = Comparison.of(first, [replace(one, success=one.fate > "5") for one in first])
    assert (len(comparison.only_first), comparison.only_second, comparison.p_value) == (6, (), 2 / 2**6)


def test_a_run_resumes_past_a_line_that_was_cut_off(tmp_path):
    RunFolder(tmp_path, {"form": "words"}, Episode).add(WON)
    with (tmp_path / "episodes.jsonl").open("a") as file:
        file.write('{"fate": "wi')
    RunFolder(tmp_path, {"form": "words"}, Episode).add(replace(WON, fate="later"))
    assert list(map(str, RunFolder(tmp_path, {"form": "words"}, Episode).episodes)) == ["wins", "later"]
    with pytest.raises(BadInput, match="other settings"):
        RunFolder(tmp_path, {"form": "clicks"}, Episode)


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(BadInput, match="other files"):
        RunFolder(tmp_path, {}, Episode)
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]
