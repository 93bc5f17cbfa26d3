"""The perception node: the `Perceiver` protocol as services, and `see` for everybody else."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from std_srvs.srv import Trigger

from i2a_msgs import msg, srv
from i2a_ros import assembly
from i2a_ros.core.drawing import annotate
from i2a_ros.core.errors import Fault
from i2a_ros.core.frames import Frame
from i2a_ros.core.objects import Query
from i2a_ros.core.pictures import as_picture
from i2a_ros.core.protocols import Perceiver
from i2a_ros.perception.photos import Still, looking_for
from i2a_ros.perception.recognition.taught import keep_word, taught_words
from i2a_ros.ros.convert import images, values
from i2a_ros.ros.nodes.shell import Shell
from i2a_ros.ros.proxies.camera import RemoteCamera
from i2a_ros.ros.proxies.perceiver import SERVICES
from i2a_ros.ros.proxies.watch import KEEP_WORD, WORDS
from i2a_ros.ros.worlds import served


def start(shell: Shell) -> None:
    camera, workspace = RemoteCamera(shell.peer("camera"), shell.timeouts), shell.profile().workspace
    kind = served(shell.options.world).perceiver if shell.options.benchmark else assembly.perceiver
    perceiver = kind(camera, shell.settings, workspace)
    perceiver.warm_up()
    shell.insist(camera.peer.require)

    def see(request: srv.See.Request) -> srv.See.Response:
        """With a perceiver of its own, so that it disturbs no run's ids."""
        if not len(request.image.data):
            return _see(kind(camera, shell.settings, workspace), request)
        view = values.view_from_ros(msg.View(rgb=request.image, depth=request.depth, intrinsics=request.intrinsics))
        return _see(assembly.perceiver(Still(Frame((view,))), shell.settings), request)

    def keep(ask: srv.Teach.Request) -> None:
        keep_word(ask.word, values.picture_from_ros(ask.picture[0]) if ask.picture else None, shell.settings.pictures)

    def words(_: Trigger.Request, __: Trigger.Response) -> Trigger.Response:
        return Trigger.Response(success=True, message=values.text("\n".join(taught_words())))

    offer(shell, perceiver)
    shell.serve(srv.See, "see", see)
    shell.serve(srv.Teach, KEEP_WORD, keep, shell.anytime, vouches=False)
    shell.node.create_service(Trigger, WORDS, words, callback_group=shell.anytime)
    shell.announce()


def offer(shell: Shell, perceiver: Perceiver) -> None:
    def serve(kind: type, answer: Callable[[Any], Any], vouches: bool = True) -> None:
        def in_session(request: Any) -> Any:
            if request.session != shell.session:
                raise Fault("The perception node has restarted, and no longer knows the objects. Try again.")
            return answer(request)

        shell.serve(kind, SERVICES[kind], in_session, vouches=vouches)

    def look(ask: srv.Look.Request) -> srv.Look.Response | None:
        if ask.closer:
            perceiver.study(ask.closer)
            return None
        return values.observation_to_ros(perceiver.look(values.objects_from_ros(ask.expected)))

    def read(ask: srv.Read.Request) -> srv.Read.Response:
        return srv.Read.Response(objects=values.objects_to_ros(perceiver.read(values.picture_from_ros(ask.picture))))

    def match(ask: srv.Match.Request) -> srv.Match.Response:
        return srv.Match.Response(partners=values.ints(perceiver.match(list(ask.wanted), list(ask.among))))

    def teach(ask: srv.Teach.Request) -> None:
        if ask.picture or ask.like:
            perceiver.teach(ask.word, values.picture_from_ros(ask.picture[0]) if ask.picture else ask.like)
        else:  # no example at all
            perceiver.forget()

    serve(srv.Look, look)
    serve(srv.Read, read)
    serve(srv.Find, lambda ask: values.answer_to_ros(perceiver.find(values.query_from_ros(ask), list(ask.among))))
    serve(srv.Match, match)
    serve(srv.Angle, lambda ask: srv.Angle.Response(angle=float(perceiver.angle(ask.start, ask.end))))
    serve(srv.Teach, teach)
    serve(srv.ModelUse, lambda _: values.use_to_ros(perceiver.use()), vouches=False)


def _see(perceiver: Perceiver, request: srv.See.Request) -> srv.See.Response:
    like = as_picture("like", images.rgb_from_ros(request.like)) if len(request.like.data) else None
    seen = looking_for(request.find, perceiver, perceiver.look())
    among, best = [thing.id for thing in seen.objects], list[int]()
    for wanted in (request.find, like):  # with both, the picture chooses among those that the words fit
        if wanted:
            answer = perceiver.find(Query(wanted), among)
            among, best = list(answer.fitting), list(answer.best)
    return srv.See.Response(
        objects=values.objects_to_ros(seen.objects),
        found=int(best[0]) if len(best) == 1 else 0,
        candidates=values.ints(best) if len(best) > 1 else [],
        labels=images.labels_to_ros(seen.labels),
        annotated=images.rgb_to_ros(annotate(seen.frame.main.rgb, seen.labels, seen.objects, best)),
        notices=[values.text(notice) for notice in perceiver.use().notices],
    )
