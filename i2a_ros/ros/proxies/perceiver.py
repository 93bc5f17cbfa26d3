"""The perception node, as a `Perceiver`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from i2a_msgs import srv
from i2a_ros.core.frames import Picture
from i2a_ros.core.objects import Answer, ModelUse, Observation, Query, SceneObject
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.ros.convert import values
from i2a_ros.ros.link import Peer

SERVICES = {
    srv.Look: "perception/look",
    srv.Read: "perception/read",
    srv.Find: "perception/find",
    srv.Match: "perception/match",
    srv.Angle: "perception/angle",
    srv.Teach: "perception/teach",
    srv.ModelUse: "perception/model_use",
}


class RemotePerceiver:
    """Holds to one life of the perception node. After a restart every question is a `Fault`, until `renew`."""

    def __init__(self, peer: Peer, timeouts: Timeouts) -> None:
        self.peer, self._timeouts = peer, timeouts
        self._clients = {kind.Request: peer.client(kind, name) for kind, name in SERVICES.items()}
        self._session = 0

    def renew(self) -> bool:
        """Turn to the node that runs now, and say whether all ids so far are void."""
        self.peer.reach(lambda: True)
        before, self._session = self._session, self.peer.session
        return before != self._session

    def look(self, expected: Sequence[SceneObject] = ()) -> Observation:
        return values.observation_from_ros(self._ask(srv.Look.Request(expected=values.objects_to_ros(expected))))

    def study(self, id_: int) -> None:
        self._ask(srv.Look.Request(closer=int(id_)))

    def read(self, picture: Picture) -> tuple[SceneObject, ...]:
        return values.objects_from_ros(self._ask(srv.Read.Request(picture=values.picture_to_ros(picture))).objects)

    def find(self, query: Query, among: Sequence[int]) -> Answer:
        request = values.query_to_ros(query)
        request.among = values.ints(among)
        return values.answer_from_ros(self._ask(request))

    def match(self, wanted: Sequence[int], among: Sequence[int]) -> tuple[int, ...]:
        return tuple(self._ask(srv.Match.Request(wanted=values.ints(wanted), among=values.ints(among))).partners)

    def angle(self, start: int, end: int) -> float:
        return self._ask(srv.Angle.Request(start=int(start), end=int(end))).angle

    def teach(self, word: str, example: Picture | int) -> None:
        request = srv.Teach.Request(word=values.text(word))
        if isinstance(example, Picture):
            request.picture = [values.picture_to_ros(example)]
        else:
            request.like = int(example)
        self._ask(request)

    def forget(self) -> None:
        self._ask(srv.Teach.Request())

    def use(self) -> ModelUse:
        return values.use_from_ros(self._ask(srv.ModelUse.Request()))

    def _ask(self, request: Any) -> Any:
        if not self._session:
            self.renew()
        request.session = self._session
        return self.peer.call(self._clients[type(request)], request, self._timeouts.answer)
