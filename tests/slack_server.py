"""A mock of Slack's Web API that serves a `SlackExport`, two items to a page."""

from json_server import JsonServer, Response

TOKEN = "test-token"
_PAGE = 2
_INDEXES = {"public_channel": "channels.json", "private_channel": "groups.json", "im": "dms.json"}


class SlackServer(JsonServer):
    def __init__(self, export):
        super().__init__()
        self.export = export
        self.interfere = lambda method, arguments: None  # may return a `Response` in place of the real one

    def calls(self, method):
        return [request.body for request in self.requests if request.path == f"/{method}"]

    def respond(self, request):
        method, arguments = request.path.removeprefix("/"), request.body
        if request.headers.get("authorization") != f"Bearer {TOKEN}":
            return refusal("invalid_auth")
        answer = getattr(self, "_" + method.replace(".", "_"))
        return self.interfere(method, arguments) or answer(arguments)

    def _auth_test(self, _):
        return Response({"ok": True, "team_id": self.export.team, "url": "https://example.slack.com/"})

    def _users_list(self, arguments):
        return _page("members", self.export.files["users.json"], arguments)

    def _conversations_list(self, arguments):
        listed = [
            {
                "id": entry["id"],
                "name": entry.get("name"),
                "is_private": kind == "private_channel",
                "is_im": kind == "im",
            }
            for kind in arguments["types"].split(",")
            for entry in self.export.files.get(_INDEXES.get(kind), [])
        ]
        return _page("channels", listed, arguments)

    def _conversations_members(self, arguments):
        return _page("members", self._entry(arguments["channel"])["members"], arguments)

    def _conversations_history(self, arguments):
        oldest, latest = float(arguments.get("oldest", 0)), float(arguments.get("latest", "inf"))
        shown = [
            post
            for post in self._posts(arguments["channel"])
            if oldest <= float(post["ts"]) < latest
            and (post.get("thread_ts", post["ts"]) == post["ts"] or post.get("subtype") == "thread_broadcast")
        ]
        return _page("messages", shown[::-1], arguments)

    def _conversations_replies(self, arguments):
        posts = self._posts(arguments["channel"])
        thread = [post for post in posts if arguments["ts"] in (post["ts"], post.get("thread_ts"))]
        return _page("messages", thread, arguments) if thread else refusal("thread_not_found")

    def _entry(self, channel_id):
        entries = (entry for index in _INDEXES.values() for entry in self.export.files.get(index, []))
        return next(entry for entry in entries if entry["id"] == channel_id)

    def _posts(self, channel_id):
        folder = f"{self._entry(channel_id).get('name', channel_id)}/"
        days = (day for name, day in self.export.files.items() if name.startswith(folder))
        posts = sorted((dict(post) for day in days for post in day), key=lambda post: post["ts"])
        for root in posts:
            if replies := [post["ts"] for post in posts if post.get("thread_ts") == root["ts"] != post["ts"]]:
                root.update(thread_ts=root["ts"], reply_count=len(replies), latest_reply=replies[-1])
        return posts


def refusal(code, status=200, **headers):
    return Response({"ok": False, "error": code}, status, headers)


def _page(key, items, arguments):
    start = int(arguments.get("cursor", 0))
    has_more = start + _PAGE < len(items)
    cursor = {"next_cursor": str(start + _PAGE) if has_more else ""}
    return Response(
        {"ok": True, key: items[start : start + _PAGE], "has_more": has_more, "response_metadata": cursor}
    )
