"""Goals to a place out of view on one graph, whose planner is killed between them."""

import math

import pytest
from support.graph import PATIENT, WITHOUT_MODELS, real_graph

from i2a_ros.core.errors import NotFound


@pytest.mark.slow
def test_the_outbox_is_remembered_across_a_kill_until_it_is_emptied(tmp_path):
    settings = WITHOUT_MODELS | {"runtime": {"animation": False}, "ros": {"timeouts": PATIENT}}
    with real_graph(tmp_path, settings) as graph:

        def planned_underside():
            heard = []
            graph.send("Put the star in the outbox.", dry_run=True, on_progress=heard.append)
            return heard[-1].planned[0].outcome.bottom

        assert graph.send("Put the red block in the outbox.").status == "succeeded"
        first = graph.where("red")
        graph.supervisor.children["planner"].kill()
        graph.restart("planner")
        result = graph.send("Put the blue block in the outbox.")
        assert result.status == "succeeded" and "held it until the release" in result.message, result.message
        assert math.dist(graph.where("red"), first) < 0.002
        assert graph.where("blue") == pytest.approx((*first[:2], first[2] + 0.04), abs=0.003)

        with pytest.raises(NotFound, match="Did you mean 'outbox'"):
            graph.cell.emptied("outbocks")
        assert planned_underside() == pytest.approx(0.08, abs=0.004)
        assert "empty" in graph.cell.emptied("Outbox")
        assert planned_underside() == pytest.approx(0)
