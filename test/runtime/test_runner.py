import math
from threading import Event

import pytest
from support.toy import Toy, block, missed, tray

from i2a_ros.core.errors import Fault
from i2a_ros.core.frames import Click

PUT = 'pick_place(find("red block"), find("tray"))'
STACK = 'pick_place(find("red block"), find("blue block"))'


def table(**options):
    return Toy(block(1, "red", 0.4, -0.2), block(2, "blue", 0.4, 0), tray(3, "green", 0.6, 0.2), **options)


class Scripted:
    name, attempts = "llm", 3

    def __init__(self, *programs):
        self.programs, self.briefs, self.remembered = list(programs), [], []

    def write(self, brief):
        self.briefs.append(brief)
        program = self.programs.pop(0)
        return program() if callable(program) else program

    def remember(self, brief, program):
        self.remembered.append(program)


@pytest.mark.parametrize(
    ("second", "status", "cause"),
    [
        ('pick_place(find("purple star"), find("tray"))', "refused", "purple star"),
        ('pick_place(find("block"), (0.3, 0.3))', "ambiguous", "2 objects"),
        ('pick_place(find("tray"), (0.4, -0.2))', "refused", "red block is in the green tray"),
        ('pick_place(find("blue block"), place("moon"))', "refused", "no place named 'moon'"),
    ],
)
def test_a_problem_in_the_second_step_is_found_before_the_first_moves(second, status, cause):
    toy = table()
    result = toy.run(f"{PUT}\n{second}")
    assert (result.status, result.motions, toy.done) == (status, 0, [])
    assert cause in result.message


def test_every_move_is_checked_for_reach_first():
    toy = table()
    toy.unreachable = lambda skill: skill.source.id == 2
    result = toy.run(f'{PUT}\npick_place(find("blue block"), (0.3, 0.3))')
    assert (result.status, toy.done) == ("refused", [])
    assert "out of reach" in result.message


def test_a_candidate_s_pixel_settles_an_ambiguity():
    toy = table()
    candidates = toy.run('pick_place(find("block"), find("tray"))').candidates
    assert [candidate.label for candidate in candidates] == ["red block", "blue block"]
    result = toy.run('pick_place(find(point("it")), find("tray"))', points={"it": Click(*candidates[1].pixel)})
    assert (result.status, toy.done[0].source.id) == ("succeeded", 2)


def test_a_dry_run_says_what_it_would_do():
    toy = table()
    result = toy.run(PUT, dry_run=True)
    assert (result.status, toy.done) == ("succeeded", [])
    assert "red block into the green tray" in result.message


def test_a_program_without_a_move_is_refused_but_a_goal_that_holds_succeeds():
    toy = table()
    assert toy.run("observe()").status == "refused"
    assert [(result.status, result.motions) for result in (toy.run(PUT), toy.run(PUT))] == [
        ("succeeded", 1),
        ("succeeded", 0),
    ]


def dropped(toy, skill, outcome):
    return skill.source.moved((0.5, -0.1, 0.02), 0.3)


def target_taken_away(toy, skill, outcome):
    toy.objects[2] = toy.objects[2].moved((0.3, 0.3, 0.02))
    return skill.source.moved((0.4, 0, 0.02))


@pytest.mark.parametrize("mishap", [missed, dropped, target_taken_away])
def test_a_mishap_repeats_the_skill(mishap):
    toy = table(mishaps=[mishap])
    result = toy.run(STACK)
    assert (result.status, result.motions) == ("succeeded", 2)
    assert toy.objects[1].center == pytest.approx((*toy.objects[2].position, 0.06))


def test_retries_are_bounded():
    result = table(mishaps=[missed] * 9, retries=2).run(PUT)
    assert (result.status, result.motions) == ("failed", 3)
    assert "not in or on the green tray" in result.message


def test_a_retry_turns_only_what_is_still_owed():
    toy = table(mishaps=[lambda toy, skill, outcome: skill.source.moved(skill.to, math.radians(-10))])
    result = toy.run('a = find("red")\npick_place(a, a, turn=30)')
    assert (result.status, math.degrees(toy.objects[1].yaw)) == ("succeeded", pytest.approx(-30))


def test_an_object_that_vanishes_is_no_success():
    result = table(mishaps=[lambda toy, skill, outcome: outcome.moved((2, 2, 0))]).run(PUT)
    assert result.status == "failed"
    assert "nowhere in view" in result.message


def test_a_move_undone_by_a_later_one_is_no_success():
    def knocks_it_out(toy, skill, outcome):
        toy.objects[1] = block(1, "red", 0.7, -0.3)
        return outcome

    result = table(mishaps=[None, knocks_it_out]).run(f'{PUT}\npick_place(find("blue"), (0.3, 0.3))')
    assert result.status == "failed"
    assert "come undone" in result.message


def test_a_loop_meets_objects_that_the_rehearsal_did_not():
    toy = Toy(block(1, "red", 0.4, 0), block(2, "blue", 0.4, 0, z=0.04))
    result = toy.run('while find_all("block"):\n    pick_place(find_all("block")[0], place("bin"))')
    assert (result.status, [skill.source.id for skill in toy.done]) == ("succeeded", [2, 1])


def test_what_one_run_covered_the_next_remembers():
    toy = table()
    toy.run(STACK)
    assert "red block is on the blue block" in toy.run('pick_place(find("blue"), find("tray"))').message


def test_a_rejected_program_goes_back_to_the_planner_with_the_reason():
    toy = table()
    toy.planner = Scripted("pick_place(1, 2)", 'pick_place(find("cup"), find("tray"))', PUT)
    result = toy.run(None)
    reasons = [rejection.reason for rejection in toy.planner.briefs[-1].rejections]
    assert (result.status, result.planner, toy.planner.remembered) == ("succeeded", "llm", [PUT])
    assert "type check" in reasons[0] and "'cup'" in reasons[1]


def test_repairs_are_bounded():
    toy = table()
    toy.planner = Scripted(*["nonsense("] * 9)
    assert (toy.run(None).status, len(toy.planner.briefs), toy.planner.remembered) == ("refused", 3, [])


def test_a_planner_that_hangs_does_not_hold_up_a_cancel():
    toy, cancel, release = table(), Event(), Event()
    toy.planner = Scripted(lambda: cancel.set() or release.wait())
    assert toy.run(None, cancel=cancel).status == "cancelled"
    release.set()


@pytest.mark.parametrize("stage", ["perceive", "plan", "rehearse", "approve", "move", "check"])
def test_a_cancel_is_heard_at_every_stage(stage):
    toy, cancel = table(), Event()
    toy.planner = Scripted(f'{PUT}\npick_place(find("blue"), (0.3, 0.3))')
    result = toy.run(None, cancel=cancel, on_progress=lambda p: p.stage == stage and cancel.set(), approve=bool)
    assert (result.status, len(toy.done)) == ("cancelled", stage == "check")


def test_nothing_moves_without_approval_not_even_to_rest():
    toy, asked = table(), []
    assert toy.run(PUT, approve=asked.append).status == "cancelled"
    assert (toy.done, asked[0].program, len(asked[0].planned)) == ([], PUT, 1)
    toy.resting = False
    assert (toy.run(PUT, approve=asked.append).status, toy.resting) == ("cancelled", False)
    assert (toy.run(PUT, dry_run=True).status, toy.resting) == ("refused", False)
    assert toy.run(PUT, approve=bool).status == "succeeded"


@pytest.mark.parametrize(
    ("instruction", "cause"),
    [("  ", "empty"), ("x" * 2001, "limit"), ("Put {thing} away", "{thing}"), ("Put {../thing} away", "{../thing}")],
)
def test_a_bad_instruction_is_refused_before_any_planning(instruction, cause):
    result = table().run(None, instruction=instruction)
    assert result.status == "refused"
    assert cause in result.message


def test_a_fault_on_the_way_to_the_rest_pose_is_no_refusal():
    def protective_stop(scene, cancel):
        raise Fault("The controller gave up.")

    toy = Toy(block(1, "red", 0.4, 0.0))
    toy.resting, toy.clear_view = False, protective_stop
    result = toy.run("pick_place(find('red'), (0.6, 0.2))")
    assert (result.status, result.notices) == ("failed", ())
    assert "did not reach its rest pose" in result.message


def test_what_vanishes_from_a_shallow_container_is_not_taken_to_be_hidden_there():
    toy = Toy(block(1, "red", 0.4, -0.2, height=0.02), tray(2, "blue", 0.5, 0.2, height=0.04))
    program = "pick_place(find('red'), find('tray'), offset=(0.03, 0))"
    assert toy.run(program).status == "succeeded"
    del toy.objects[1]
    assert toy.run(program).status == "refused"


def test_a_table_that_empties_during_the_approval_is_no_success(monkeypatch):
    monkeypatch.setattr("i2a_ros.runtime.run._STALE", -1)
    toy = Toy(block(1, "red", 0.4, -0.2), tray(2, "blue", 0.5, 0.2))
    program = "for b in find_all('block'):\n    pick_place(b, find('tray'))"
    result = toy.run(program, approve=lambda progress: bool(toy.objects.pop(1)))
    assert (result.status, "has changed" in result.message) == ("refused", True)


def test_a_goal_that_held_in_the_rehearsal_is_never_acted_on_unapproved(monkeypatch):
    monkeypatch.setattr("i2a_ros.runtime.run._STALE", -1)
    toy = Toy(block(1, "red", 0.4, -0.2))

    def nudge(progress):
        if progress.stage == "rehearse":
            toy.objects[1] = block(1, "red", 0.5, -0.2)

    toy.run("pick_place(find('red'), (0.4, -0.2))", on_progress=nudge, approve=lambda progress: False)
    assert toy.done == []


def test_the_way_home_after_a_fault_avoids_what_was_last_seen():
    def protective_stop(toy, skill, outcome):
        toy.resting = False
        raise Fault("The controller gave up.")

    toy = Toy(block(1, "red", 0.4, -0.2), tray(2, "blue", 0.5, 0.2), mishaps=[protective_stop])
    program, avoided, clear_view = "pick_place(find('red'), find('tray'))", [], toy.clear_view
    assert toy.run(program).status == "failed"
    toy.clear_view = lambda scene, cancel: avoided.append({obj.label for obj in scene}) or clear_view(scene, cancel)
    assert toy.run(program).status == "succeeded"
    assert avoided[0] == {"red block", "blue tray"}
