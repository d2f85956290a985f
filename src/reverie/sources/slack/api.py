"""Slack's Web API: pages, rate limits and refusals."""

import json
import logging
from collections.abc import Iterator
from http.client import HTTPException
from importlib.resources import files
from typing import Any

from reverie.errors import InputError, ServiceError
from reverie.sources.parsing import parse_json

_RETRIES = 10
_PAGE = 999
_BAD_TOKEN = ("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive")
_REMEDIES = {
    "not_in_channel": "invite the app to it, or use a user token",
    "channel_not_found": "invite the app to it, or use a user token",
    "not_allowed_token_type": "use a user token",
    "missing_scope": "give the app the scopes of `reverie sync slack-manifest`, and install it again",
}


class RefusalError(ServiceError):
    """Slack will not show one thing to this token. Others may still be readable."""

    def __init__(self, method: str, code: str) -> None:
        super().__init__(f"Slack refused {method} ({code}): {_REMEDIES.get(code, 'try again later')}.")
        self.code = code


def manifest() -> Any:
    """Describes the internal app that a workspace installs for itself."""
    return json.loads((files(__package__) / "manifest.json").read_bytes())


class Api:
    def __init__(self, token: str, url: str) -> None:
        try:
            from slack_sdk import WebClient
            from slack_sdk.http_retry import builtin_handlers as retry
        except ImportError:
            raise InputError("Slack's client is missing: install Reverie with its `slack` extra.") from None
        if not (token.strip().isascii() and token.strip().isprintable()):
            raise InputError("SLACK_TOKEN is not a token: copy it again from the app's OAuth page.")
        self._client = WebClient(
            token,
            base_url=url,
            logger=logging.Logger(__name__, logging.CRITICAL),  # at DEBUG it would log unredacted replies
            retry_handlers=[retry.ConnectionErrorRetryHandler(2), retry.RateLimitErrorRetryHandler(_RETRIES)],
        )

    def call(self, method: str, **arguments: object) -> Any:
        from slack_sdk.errors import SlackApiError, SlackClientError

        try:
            reply = self._client.api_call(method, params=arguments)
        except SlackApiError as error:
            raise _failure(method, error.response) from None
        except (SlackClientError, OSError, HTTPException, ValueError) as error:
            raise ServiceError(
                f"Slack cannot be reached ({type(error).__name__}): check the network and sync again."
            ) from None
        return parse_json(json.dumps(reply.data).encode(), "A reply from Slack")

    def pages(self, method: str, key: str, **arguments: object) -> Iterator[list[Any]]:
        """A short page is not the last; the one without a cursor is."""
        cursor = None
        while True:
            reply = self.call(method, limit=_PAGE, cursor=cursor, **arguments)
            cursor = (reply.get("response_metadata") or {}).get("next_cursor")
            # What a list lacks is taken as deleted, so a partial one must never pass for whole.
            if not isinstance(reply.get(key), list) or (reply.get("has_more") and not cursor):
                raise ServiceError(f"Slack's reply to {method} is incomplete: sync again later.")
            yield reply[key]
            if not cursor:
                return

    def items(self, method: str, key: str, **arguments: object) -> list[Any]:
        return [item for page in self.pages(method, key, **arguments) for item in page]


def _failure(method: str, response: Any) -> Exception:
    code = str(response.get("error") or "an error")[:60]
    if code in _BAD_TOKEN:
        return InputError(
            f"Slack does not accept SLACK_TOKEN ({code}): copy it again from the app's OAuth page."
        )
    if code in _REMEDIES or code == "thread_not_found":
        return RefusalError(method, code)
    return ServiceError(
        f"Slack answered {method} with {code!r}: sync again later, which keeps what was read."
    )
