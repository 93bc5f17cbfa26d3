"""The message of a success, which says only what was seen."""

from __future__ import annotations

from collections.abc import Sequence

from i2a_ros.runtime.checking.verdicts import Attempt, Verdict


def summary(successes: Sequence[tuple[Attempt, Verdict]], retries: int) -> str:
    unseen = [(attempt, verdict) for attempt, verdict in successes if verdict.unseen]
    seen, said = len(successes) - len(unseen), []
    if seen:
        moves = {1: "the move", 2: "both moves"}.get(seen, f"all {seen} moves")
        said.append(f"The camera confirmed {f'{seen} of {len(successes)} moves' if unseen else moves}.")
    for cause in dict.fromkeys(verdict.unseen for _, verdict in unseen):
        gone = [attempt for attempt, verdict in unseen if verdict.unseen == cause]
        what, them = (
            (f"the {gone[0].skill.source.label} has", "it") if len(gone) == 1 else (f"{len(gone)} objects have", "each")
        )
        said.append(f"The camera shows that {what} left the table, and cannot see {cause}.")
        if all(attempt.execution.held for attempt in gone):
            said.append(f"The tool held {them} until the release.")
        else:
            said.append(f"The tool gave no signal of whether it held {them} until the release.")
    if retries and said:
        said[0] = f"{said[0][:-1]}, after {retries} {'retry' if retries == 1 else 'retries'}."
    return " ".join(said)
