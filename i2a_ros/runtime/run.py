"""One run, from the first look to the last: write, rehearse, approve, act."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from threading import Event, Thread
from typing import TypeVar

from i2a_ros.core.errors import Ambiguous, BadInput, Cancelled, Infeasible, NotFound, NotUnderstood, ProgramError
from i2a_ros.core.geometry import wrapped
from i2a_ros.core.objects import SceneObject
from i2a_ros.core.protocols import Arm, Perceiver, Planner
from i2a_ros.core.runs import Brief, Progress, Rejection, Request, Stage
from i2a_ros.core.settings.runtime import RuntimeSettings
from i2a_ros.core.skills import Skill
from i2a_ros.runtime.closer_looks import look_closer
from i2a_ros.runtime.journal import Journal
from i2a_ros.runtime.movers import Mover, Performance, Rehearsal, Rig, company
from i2a_ros.runtime.places import PlaceMemory
from i2a_ros.runtime.sandbox import Sandbox
from i2a_ros.skills.api import BUILT_IN, FOLLOW_UPS, STILL
from i2a_ros.skills.conversation import Chosen, Conversation, Moved, Question
from i2a_ros.skills.declaring import Declaration
from i2a_ros.skills.goals import Tolerance
from i2a_ros.skills.placing import check_heap
from i2a_ros.skills.references import References
from i2a_ros.skills.robot import Pass, Robot
from i2a_ros.skills.table import Table

_STALE = 5.0  # seconds after which the table is looked at again before the first move
_MOST_LOOKS = 4  # before the first move; each name may bring something new to light
_REHEARSAL_SECONDS = 10.0  # of one pass through a program, perception apart
_POLL = 0.05  # seconds between looks at the cancel flag while a planner thinks
_HELD = "The goal held already, so no move was needed."

T = TypeVar("T")


class Run:
    """Raises the error that ends it; `Runner` turns that into a result."""

    def __init__(
        self,
        perceiver: Perceiver,
        arm: Arm,
        settings: RuntimeSettings,
        journal: Journal,
        cancel: Event,
        on_progress: Callable[[Progress], None],
        approve: Callable[[Progress], bool] | None,
        remembered: Table,
        obstacles: Sequence[SceneObject],
        skills: Mapping[str, Declaration],
        conversation: Conversation,
        places: PlaceMemory,
    ) -> None:
        """`obstacles` is the table as it was last known, though the ids of its objects may be void."""
        self._rig = Rig(arm, perceiver, journal, cancel, self._tell, places)
        self._settings, self._journal, self._on_progress, self._approve = settings, journal, on_progress, approve
        self._table, self._obstacles = remembered, obstacles
        self._performance: Performance | None = None
        self._sandbox: Sandbox | None = None
        self._planned: tuple[Skill, ...] = ()
        self._skills, self._conversation = skills, conversation
        self._looked_closer = False
        self.last_pass: Pass | None = None
        self.question: Question | None = None  # if the run ended with one

    @property
    def done(self) -> Sequence[Moved]:
        return self._performance.done if self._performance else ()

    @property
    def table(self) -> Table:
        return self._performance.table if self._performance else self._table

    def execute(self, request: Request, planner: Planner | None) -> str:
        """Do the request, and return the message of its success."""
        journal, rig = self._journal, self._rig
        journal.planner = planner.name if planner else "file"
        cell = journal.cell = rig.arm.cell()
        own = tuple(declared.stub for name, declared in self._skills.items() if name not in BUILT_IN)
        brief = Brief(request, self._table.scene, cell, turns=self._conversation.turns, own_skills=own)
        journal.left_at = rig.places.piles()
        self._table = replace(self._table, left_at=journal.left_at)
        if not rig.arm.at_rest():
            self._come_to_rest(brief, planner)
        self._tell("perceive", "looking at the table")
        rig.perceiver.forget()
        with journal.timing("perceive"):
            for picture in request.pictures.values():
                if len(picture.views) > 1:  # from the cell's own cameras, so it helps to tell touching objects apart
                    rig.perceiver.read(picture)
        first = rig.look(self._table)
        looked, searched = time.monotonic(), rig.perceiver.use().sam_calls
        remembered, self._table, looks = self._table, self._table.seeing(first), 1
        references = References(rig.perceiver, request, first, journal)
        tolerance = Tolerance.of(first.frame.main, cell.workspace.center)

        while True:
            brief = replace(
                brief, request=request, objects=self._table.scene, rejections=tuple(journal.rejections), seen=first
            )
            journal.program = request.program or ""
            try:
                if planner:
                    self._tell("plan", f"writing a program ({planner.name})")
                    with journal.timing("plan"):
                        journal.program = self._unless_cancelled(planner.write, brief)
                try:
                    rehearsal = self._rehearse(brief, references, tolerance)
                except (Ambiguous, ProgramError, NotFound, NotUnderstood, Infeasible):
                    if looks == _MOST_LOOKS or not self._learns_more(brief, references):
                        raise
                else:
                    if looks == _MOST_LOOKS or not self._learns_more(brief, references):
                        break
                first, looks = rig.look(remembered), looks + 1
                searched, self._table = rig.perceiver.use().sam_calls, remembered.seeing(first)
                references = References(rig.perceiver, request, first, journal)
            except Chosen as reply:
                asked, planner = reply.question, None
                request = replace(asked.request, program=asked.program, dry_run=request.dry_run)
                replies = {**asked.earlier.replies, asked.call: reply.objects}
                self._conversation = replace(asked.earlier, replies=replies)
                references = References(rig.perceiver, request, first, journal)
            except Ambiguous as error:
                if self.last_pass and (call := self.last_pass.questions.get(error)):
                    self.question = Question(request, journal.program, call, error.candidates, self._conversation)
                raise
            except (ProgramError, NotFound, Infeasible) as error:
                if isinstance(error, NotFound) and rig.perceiver.use().sam_calls > searched:
                    known, first = len(first.objects), rig.look(self._table)  # it searched again, and may have found it
                    searched, self._table = rig.perceiver.use().sam_calls, self._table.seeing(first)
                    references = References(rig.perceiver, request, first, journal)
                    if len(first.objects) > known:
                        continue
                if planner is None or len(journal.rejections) + 1 >= planner.attempts:
                    raise
                journal.rejections.append(Rejection(journal.program, str(error)))

        self._planned = tuple(move.skill for move in rehearsal.moves)
        plan = "; ".join(str(move.goal) for move in rehearsal.moves)
        if not plan and not request.dry_run:
            rig.remember(rehearsal.table.left_at)
        if not plan and (said := self._said()):
            return said
        if request.dry_run:
            self._tell("rehearse", "passed")  # so that the planned moves reach the feedback, and RViz
            return (
                f"The rehearsal passed. It would {plan}." if plan else "The rehearsal passed. The goal holds already."
            )
        if not plan:
            return _HELD
        self._ask_approval(f"It will {plan}.")
        self._performance = Performance(rehearsal, self._table, self._settings, rig)
        if time.monotonic() - looked > _STALE:
            self._performance.look()
        self._run_program(self._performance, references)
        if not self._performance.asked:
            raise NotFound("The table has changed since the rehearsal, and the program now finds nothing to move.")
        rig.remember(self._performance.table.left_at)
        self._performance.review()
        if planner:
            planner.remember(brief, journal.program)
        return f"{self._summary(self._performance)} {self._said()}".strip()

    def _learns_more(self, brief: Brief, references: References) -> bool:
        """Whether another look will show more than the first, if need be after closer ones. Those are taken once."""
        unclear = [self._table.objects[key] for key in references.unclear if key in self._table.objects]
        still = brief.request.dry_run or self._only_asks(self._journal.program)
        if references.outdated or still or self._looked_closer or not (unclear and brief.cell.looks_closer):
            return references.outdated
        camera = self._journal.looks[-1].observation.frame.main.pose
        assert camera is not None
        self._ask_approval("The arm must first bring the camera closer, to tell what is meant.")
        self._looked_closer = True
        look_closer(self._rig, camera, unclear, self._table.for_arm())
        return True

    def _only_asks(self, program: str) -> bool:
        called = self._skills.keys() & re.findall(r"\w+", program)
        return "answer" in called and called <= STILL.keys() | {"it", "them"}

    def _come_to_rest(self, brief: Brief, planner: Planner | None) -> None:
        if brief.request.dry_run:
            raise BadInput("The arm is not at its rest pose, and a dry run does not move it. Send a real goal first.")
        # It costs nothing to hear the grammar's refusal before moving.
        program = planner.write(brief) if planner and planner.name == "grammar" else brief.request.program or ""
        if self._only_asks(program):
            raise BadInput('The arm is in the camera\'s way, and a question does not move it. Say "go home" first.')
        self._ask_approval("The arm must first go to its rest pose, out of the camera's way.")
        self._tell("perceive", "moving the arm out of the view")
        self._journal.going_home = True
        # The last object that was sent to a place may still be in the tool, and must not bar its own way back.
        lying = {name: pile if pile[-1].steady else pile[:-1] for name, pile in self._table.left_at.items()}
        self._rig.clear_view(Table(obstacles=tuple(self._obstacles), left_at=lying).for_arm())
        self._journal.going_home = False
        self._journal.notices.append("The arm first went back to its rest pose.")

    def _rehearse(self, brief: Brief, references: References, tolerance: Tolerance) -> Rehearsal:
        self._tell("rehearse", "trying the program on a predicted table")
        self._journal.choices.clear()
        with self._journal.timing("rehearse"):
            rehearsal = Rehearsal(self._table, brief.cell, tolerance, self._settings, ())
            self._run_program(rehearsal, references, _REHEARSAL_SECONDS)
            if not rehearsal.asked and not self._said():
                raise ProgramError("The program asks for no move. Say what should be moved, and where to.")
            moves = rehearsal.moves
            if any(company(move.goal, moves[index + 1 :]) for index, move in enumerate(moves)):
                # Only now is it known how many objects share a container, and so where each goes.
                rehearsal = Rehearsal(self._table, brief.cell, tolerance, self._settings, moves)
                self._run_program(rehearsal, references, _REHEARSAL_SECONDS)
            for move in rehearsal.moves:
                self._heed_cancel()
                check_heap(move.goal, move.skill, move.table)
                try:
                    self._rig.arm.check(move.skill, move.table.for_arm(move.skill))
                except Infeasible as error:
                    raise Infeasible(f"{error} The step was to {move.goal}.") from error
        return rehearsal

    def _run_program(self, mover: Mover, references: References, seconds: float = float("inf")) -> None:
        def clock() -> float:
            return time.monotonic() - self._journal.seconds("perceive")

        end = clock() + seconds
        robot = Robot(self._skills, mover, references, self._conversation, self._rig.cancel)
        self.last_pass, self._sandbox = robot.run, Sandbox(self._skills, robot, self._settings, self._rig.cancel)
        try:
            self._sandbox.run(self._journal.program, lambda: clock() > end)
        finally:
            self._journal.follows_up = bool(self._conversation.replies or robot.run.called & FOLLOW_UPS.keys())
        self._sandbox = None

    def _said(self) -> str:
        """What the program has to say for itself."""
        last = self.last_pass
        return "" if last is None else last.done if last.answer is None else f"The answer: {last.answer}"

    def _summary(self, performance: Performance) -> str:
        for skill in (motion.skill for motion in self._journal.motions if motion.problem == ""):
            turn = getattr(skill, "turn", 0.0)
            if abs(turn) > 0.1 > abs(wrapped(turn, skill.source.symmetry)):
                self._journal.notices.append(f"The {skill.source.label} looks the same after its turn as before it.")
        return performance.summary() or _HELD

    def _ask_approval(self, message: str) -> None:
        if self._approve is not None:
            self._tell("approve", message)
            approved = self._approve(self._progress("approve", message))
            self._heed_cancel()
            if not approved:
                raise Cancelled("The moves were not approved.")

    def _unless_cancelled(self, work: Callable[[Brief], T], brief: Brief) -> T:
        """A server that hangs must not hold up a cancel, so the wait is here and the work is not."""
        future: Future[T] = Future()

        def call() -> None:
            try:
                future.set_result(work(brief))
            except Exception as error:
                future.set_exception(error)

        Thread(target=call, daemon=True).start()
        while not wait([future], _POLL).done:
            self._heed_cancel()
        return future.result()

    def _heed_cancel(self) -> None:
        if self._rig.cancel.is_set():
            raise Cancelled("Stopped on request.")

    def _progress(self, stage: Stage, message: str) -> Progress:
        step = len(self._journal.motions) + (stage == "move")
        return Progress(
            stage, message, self._journal.program, self._sandbox.line if self._sandbox else 0, step, self._planned
        )

    def _tell(self, stage: Stage, message: str) -> None:
        self._heed_cancel()
        self._on_progress(self._progress(stage, message))
