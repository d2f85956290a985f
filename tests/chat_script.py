"""A chat model for `ModelServer` that plays each part Reverie asks of one, from a script."""

import json
import re


def relation(quote, subject, predicate, target, *, types=None, **more):
    usual = {
        "owns": ("person", "system"),
        "assigned_to": ("task", "person"),
        "due": ("task", "date"),
        "decided": ("person", "decision"),
        "works_at": ("person", "company"),
        "builds": ("company", "product"),
        "finished": ("task", "text"),
    }
    subject_type, object_type = types or usual.get(predicate, ("system", "system"))
    sides = {"subject": subject, "subject_type": subject_type, "object": target, "object_type": object_type}
    return {
        "quote": quote,
        "predicate": predicate,
        "ends": False,
        "reason": "",
        "starts": "",
        **sides,
        **more,
    }


def task_of(request):
    """The first field of the reply that is wanted: "intent", "relations", "same_as" or "answerable"."""
    return next(iter(request.body["response_format"]["json_schema"]["schema"]["properties"]))


def prompt_of(request):
    return request.body["messages"][1]["content"]


def records(request, tag):
    [inside] = re.findall(rf"^<{tag}>\n(.*?)\n</{tag}>$", prompt_of(request), re.DOTALL | re.MULTILINE)
    return [json.loads(line) for line in inside.splitlines()]


class Script:
    """Gives each of `relations` for the message that holds its quote, or its "in" if it has one.

    `same` holds pairs of names that are one thing. `answer` is a quote and the text to give with it.
    `instead` may return another reply to a request.
    """

    def __init__(self, *relations):
        self.relations = list(relations)
        self.same = []
        self.answer = None
        self.instead = lambda _: None

    def __call__(self, request):
        return self.instead(request) or getattr(self, f"_{task_of(request)}")(request)

    def _intent(self, _request):
        return {"intent": "update", "importance": "high"}

    def _relations(self, request):
        return {
            "relations": [
                {"message": said["message"], **each}
                for said in records(request, "messages")
                for each in self.relations
                if each.get("in", each["quote"]) in said["text"]
            ]
        }

    def _same_as(self, request):
        [new] = records(request, "new")
        fitting = (old for old in records(request, "known") if {old["name"], new["name"]} in self.same)
        return {"same_as": next((old["number"] for old in fitting), 0)}

    def _answerable(self, request):
        if not self.answer:
            return {"answerable": False, "evidence": [], "answer": ""}
        quote, text = self.answer
        holding = (said["message"] for said in records(request, "messages") if quote in said["text"])
        return {
            "answerable": True,
            "evidence": [{"message": next(holding, 1), "quote": quote}],
            "answer": text,
        }
