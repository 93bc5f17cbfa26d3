"""The goal, feedback and result of `instruct`."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import asdict
from typing import Any, get_args

from i2a_msgs import msg
from i2a_msgs.action import Instruct
from i2a_ros.core.errors import BadInput, suggest
from i2a_ros.core.frames import Click, Picture
from i2a_ros.core.limits import MAX_PICTURES, MAX_PIXELS
from i2a_ros.core.pictures import as_picture
from i2a_ros.core.runs import Candidate, PlannerChoice, Progress, Request, Result, Timings, Used
from i2a_ros.core.skills import Skill
from i2a_ros.ros.convert import values
from i2a_ros.ros.convert.images import rgb_from_ros
from i2a_ros.ros.convert.values import text

_MOST_PIXELS = 3 * MAX_PIXELS  # in all the pictures of a goal: as many as the command line can send


def request_to_ros(request: Request) -> Instruct.Goal:
    return Instruct.Goal(
        instruction=text(request.instruction),
        pictures=[values.picture_to_ros(Picture(name, shown.views)) for name, shown in request.pictures.items()],
        points=[msg.NamedPoint(name=text(name), u=float(at.u), v=float(at.v)) for name, at in request.points.items()],
        dry_run=request.dry_run,
        # An empty program must not turn into none, which would let a planner write one.
        program="" if request.program is None else text(request.program or "\n"),
        planner=request.planner or "",
        no_cache=not request.use_cache,
        ask_approval=request.ask_approval,
    )


def request_from_ros(goal: Instruct.Goal) -> Request:
    if max(len(goal.images) + len(goal.pictures), len(goal.points)) > MAX_PICTURES:
        raise BadInput(f"A goal may carry at most {MAX_PICTURES} pictures, and as many points.")
    images = [*(named.image for named in goal.images), *(view.rgb for shown in goal.pictures for view in shown.views)]
    if (pixels := sum(image.width * image.height for image in images)) > _MOST_PIXELS:
        raise BadInput(f"The goal's pictures have {pixels:,} pixels; the limit is {_MOST_PIXELS:,}. Scale them down.")
    for name, count in Counter(part.name for part in (*goal.images, *goal.pictures, *goal.points)).items():
        if count > 1:
            raise BadInput(f"The goal names {name!r} twice.")
    for point in goal.points:
        if not (math.isfinite(point.u) and math.isfinite(point.v)):
            raise BadInput(f"The point {point.name!r} is not a pixel: {point.u}, {point.v}.")
    planner: Any = goal.planner.strip().lower() or None
    if planner and planner not in get_args(PlannerChoice):
        raise BadInput(f"There is no planner {goal.planner!r}. {suggest(planner, get_args(PlannerChoice))}")
    pictures = [*map(_picture_from_image, goal.images), *map(values.picture_from_ros, goal.pictures)]
    return Request(
        instruction=goal.instruction,
        pictures={picture.name: picture for picture in pictures},
        points={point.name: Click(point.u, point.v) for point in goal.points},
        dry_run=goal.dry_run,
        program=goal.program or None,
        planner=planner,
        use_cache=not goal.no_cache,
        ask_approval=goal.ask_approval,
    )


def _picture_from_image(named: msg.NamedImage) -> Picture:
    try:
        return as_picture(named.name, rgb_from_ros(named.image))
    except BadInput as error:
        raise BadInput(f"The picture {named.name!r}: {error}") from error


class Feedback:
    """Either end of one goal's feedback.

    People read it in a terminal. So the planned moves travel only when they are new or wait for approval, and
    without their objects' points.
    """

    def __init__(self) -> None:
        self._planned: tuple[Skill, ...] = ()

    def to_ros(self, progress: Progress) -> Instruct.Feedback:
        news = progress.planned if progress.planned != self._planned or progress.stage == "approve" else ()
        self._planned, planned = progress.planned, [values.skill_to_ros(skill) for skill in news]
        for skill in planned:
            skill.source.points = []
        return Instruct.Feedback(
            stage=progress.stage,
            message=text(progress.message),
            program=text(progress.program),
            line=int(progress.line),
            step=int(progress.step),
            planned=planned,
        )

    def from_ros(self, feedback: Instruct.Feedback) -> Progress:
        self._planned = tuple(map(values.skill_from_ros, feedback.planned)) or self._planned
        return Progress(feedback.stage, feedback.message, feedback.program, feedback.line, feedback.step, self._planned)


def result_to_ros(result: Result) -> Instruct.Result:
    used = result.used
    return Instruct.Result(
        status=result.status,
        message=text(result.message),
        answer=text(result.answer),
        planner=result.planner,
        program=text(result.program),
        motions=int(result.motions),
        used=msg.Used(motion=used.motion, sam_calls=int(used.sam_calls), clip_calls=int(used.clip_calls)),
        timings=msg.Timings(**{stage: float(seconds) for stage, seconds in asdict(result.timings).items()}),
        candidates=[
            msg.Candidate(
                id=int(one.id),
                label=text(one.label),
                pixel=values.ints(one.pixel),
                position=values.point_to_ros(one.position),
            )
            for one in result.candidates
        ],
        notices=[text(notice) for notice in result.notices],
        report=text(result.report),
    )


def result_from_ros(result: Instruct.Result) -> Result:
    used, timings = result.used, result.timings
    return Result(
        status=result.status,
        message=result.message,
        planner=result.planner,
        program=result.program,
        motions=result.motions,
        used=Used(used.motion, used.sam_calls, used.clip_calls),
        timings=Timings(timings.perceive, timings.plan, timings.rehearse, timings.move),
        candidates=tuple(
            Candidate(one.id, one.label, tuple(one.pixel.tolist()), values.point_from_ros(one.position))
            for one in result.candidates
        ),
        notices=tuple(result.notices),
        report=result.report,
        answer=result.answer,
    )
