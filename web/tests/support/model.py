"""A scripted chat model and company directory, which prints its address and serves until it is ended.

The model says "You said: " and the user's words. At "slowly", it waits halfway for a POST to /resume.
"""

import threading

from chat_script import Script, task_of
from company_server import CompanyServer, company
from json_server import Response
from model_server import ModelServer, streamed

ANSWERS = {"title": "A scripted title", "thread": "main"}
COMPANIES = {"clayworks.example": company("Clayworks Ltd", "clayworks.example", headcount={"total": 40})}

resumed = threading.Semaphore(0)


def reply(request):
    last = request.body["messages"][-1]["content"].split("\n\n")[-1]  # unanswered turns come joined
    if request.body.get("stream"):
        whole = streamed("You said: ", last)
        return Response(_pausing(whole.body), headers=whole.headers) if "slowly" in last else whole
    task = task_of(request)
    if task == "thread" and "By the way" in last:
        return {task: "parallel"}
    return {task: ANSWERS[task]} if task in ANSWERS else Script()(request)


def _pausing(events):
    role, first, rest = events.split(b"\n\n", 2)
    yield b"\n\n".join([role, first, b""])
    resumed.acquire()
    yield rest


class Model(ModelServer):
    def respond(self, request):
        if request.path == "/company/enrich":
            return CompanyServer(COMPANIES).respond(request)
        if request.path != "/v1/resume":
            return super().respond(request)
        resumed.release()
        return Response({})


with Model(chat=reply) as server:
    print(server.url, flush=True)
    threading.Event().wait()
