"""One case, turn by turn, judged by the simulator's truth."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from i2a_ros.bench.harness.judging import Judge
from i2a_ros.bench.instructions.cases import Case, Cases, task_of
from i2a_ros.bench.tabletop.episodes import Episode, request_for, scored
from i2a_ros.core.settings import Settings
from i2a_ros.session import SimulatedSession
from i2a_ros.sim.scene import Scene


@dataclass(frozen=True)
class Scored:
    episode: Episode
    verdict: Literal["right", "refused", "wrong"]
    wrong_thing: bool  # an object moved that the turn was not about


def run_case(
    number: int, cases: Cases, case: Case, settings: Settings, scans: Path | None, records: Path | None
) -> Iterator[Scored]:
    scene, robot = cases.setting(case, scans)
    if robot:
        settings = settings.model_copy(update={"robot": settings.robot.model_copy(update={"profile": robot})})
    record = records / f"case-{number}" if records else False
    with SimulatedSession(scene, settings, number, record=record) as session:
        tabletop = session.tabletop
        for turn in (case, *case.then):
            (task, wants), judge = task_of(turn, scene), Judge(tabletop)
            result = session.submit(replace(request_for(task, scene, tabletop, settings), program=turn.program))
            if turn.program:
                continue
            truth = judge.verdict(wants)
            episode = scored("case", number, Scene(), task, result, tabletop.truth())
            strays = [name for name in truth.disturbed if name not in {one.item for one in turn.expect}]
            unsaid = [word for word in turn.answer if not re.search(rf"\b(?:{word})\b", result.answer, re.IGNORECASE)]
            problems = (
                *episode.problems,
                *truth.unmet,
                *(f"{name} was moved" for name in strays),
                *(f"the answer lacks {word!r}" for word in unsaid),
            )
            declined = result.status in ("refused", "ambiguous")
            right = not result.motions if turn.declines else result.status == "succeeded" and not problems
            untrue = result.status == "succeeded" and not right
            yield Scored(
                replace(episode, success=right, false_success=untrue, problems=problems),
                "right" if right else "refused" if declined else "wrong",
                bool(strays),
            )
