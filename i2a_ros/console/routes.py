"""The page's requests. None may block the event loop, through which a stop comes."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Annotated

from fastapi import Body, FastAPI, Request, WebSocket, WebSocketDisconnect
from fastapi.exceptions import RequestValidationError
from jinja2 import Environment, FileSystemLoader
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response
from starlette.staticfiles import StaticFiles

from i2a_ros import I2AError, NotFound
from i2a_ros.console.desk import Desk
from i2a_ros.console.goals import Goal, Id, Job, Mark, Name
from i2a_ros.console.guard import UPLOADS
from i2a_ros.console.store import History
from i2a_ros.console.watcher import Watcher

_PAGE = Path(__file__).with_name("page")
_REPORT_POLICY = {"Content-Security-Policy": "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'"}
_TICK_SECONDS, _BEAT_SECONDS = 0.03, 1.0  # between looks for news; between signs of life
_FRESH_SECONDS = 2.0  # an older picture is not worth sending
Part = Body(embed=True)


def application(desk: Desk, watcher: Watcher, key: str) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.mount("/page", StaticFiles(directory=_PAGE))
    page = Environment(loader=FileSystemLoader(_PAGE), autoescape=True).get_template("index.html.j2").render(key=key)
    stopper = ThreadPoolExecutor(thread_name_prefix="stop")  # other requests may take up all of the server's threads
    one_upload = asyncio.Lock()  # a decoded picture takes up to 200 MB

    @app.exception_handler(I2AError)
    async def refuse(_: Request, error: I2AError) -> Response:
        return PlainTextResponse(str(error), 409)

    @app.exception_handler(RequestValidationError)
    async def reject(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return PlainTextResponse(f"{first['loc'][-1]!a}: {first['msg']}.", 422)

    @app.get("/")
    async def index() -> Response:
        return HTMLResponse(page)

    @app.websocket("/live")
    async def live(socket: WebSocket) -> None:
        """The page asks for each picture once it has drawn the last, so that none queues up on a slow network."""
        await socket.accept()
        asked = asyncio.Event()
        telling = asyncio.create_task(_tell(socket, desk, watcher, asked))
        try:
            async for word in socket.iter_text():
                if word == "stop":
                    stopper.submit(desk.stop)
                else:
                    asked.set()
        finally:
            telling.cancel()

    @app.post("/stop")
    async def stop() -> None:
        await asyncio.wrap_future(stopper.submit(desk.stop))

    @app.post("/reset")
    def reset() -> None:
        desk.reset()

    @app.post("/goals")
    def send(goal: Goal) -> None:
        desk.send(goal)

    @app.post("/approve")
    def approve(goal: Annotated[Id, Part], question: Annotated[int, Part], approved: Annotated[bool, Part]) -> None:
        desk.approve(goal, question, approved)

    @app.post("/queue/pause")
    def pause(paused: Annotated[bool, Part]) -> None:
        desk.pause(paused)

    @app.post("/queue/remove")
    def unqueue(goals: Annotated[list[Id], Part]) -> None:
        desk.unqueue(goals)

    @app.post("/jobs")
    def save(job: Job) -> None:
        desk.save(job)

    @app.post("/jobs/delete")
    def delete(name: Annotated[Name, Part]) -> None:
        desk.delete(name)

    @app.post("/words")
    def teach(word: Annotated[Name, Part], like: Annotated[Mark | None, Part]) -> None:
        desk.teach(word, like)

    @app.post("/emptied")
    def emptied(place: Annotated[Name, Part]) -> None:
        desk.emptied(place)

    @app.post("/table")
    def set_table(scene: Annotated[str, Part]) -> None:
        desk.set_table(scene)

    @app.post("/look")
    def look() -> None:
        desk.look()

    @app.post("/health")
    def check_up() -> None:
        desk.check_up(ask_llm=True)

    @app.post(UPLOADS)
    async def upload(request: Request) -> str:
        with NamedTemporaryFile() as file, suppress(ClientDisconnect):
            async for chunk in request.stream():
                await run_in_threadpool(file.write, chunk)
            file.flush()
            async with one_upload:
                return await run_in_threadpool(desk.store.keep_picture, Path(file.name))
        return ""

    @app.get(UPLOADS + "/{picture}")
    def picture(picture: Id) -> Response:
        return FileResponse(desk.store.picture(picture))

    @app.get("/history")
    def history() -> History:
        return desk.store.history()

    @app.get("/runs/{goal}/report")
    def report(goal: Id) -> Response:
        run = desk.store.runs.get(goal)
        # A graph names the file, and must not be able to name any other kind.
        if not (run and (path := Path(run.report)).name == "report.html" and path.is_file()):
            raise NotFound("That report is on the planner's machine, or was deleted to make room for later ones.")
        return FileResponse(path, headers=_REPORT_POLICY)

    @app.get("/runs/{goal}/{name}.jpg")
    def photo(goal: Id, name: str) -> Response:
        for entry in desk.board.state.entries:
            if entry.id == goal and name in entry.jpegs:
                return Response(entry.jpegs[name], media_type="image/jpeg")
        raise NotFound("That picture is no longer kept. The run's report has it.")

    return app


async def _tell(socket: WebSocket, desk: Desk, watcher: Watcher, asked: asyncio.Event) -> None:
    state, shown, beat = "", None, 0.0
    with suppress(WebSocketDisconnect, RuntimeError):  # the second is Starlette's word for a socket that has closed
        while True:
            if state != desk.board.text:
                await socket.send_text(f'{{"state": {(state := desk.board.text)}}}')
            if asked.is_set():
                watcher.want()
                if (shot := watcher.shot) and shot is not shown and time.monotonic() - shot.taken < _FRESH_SECONDS:
                    shown = shot
                    await socket.send_text(f'{{"caption": {shot.caption}}}')
                    if shot.jpeg:
                        asked.clear()
                        await socket.send_bytes(shot.jpeg)
            if time.monotonic() - beat > _BEAT_SECONDS:
                beat = time.monotonic()
                await socket.send_text("{}")
            await asyncio.sleep(_TICK_SECONDS)
