"""Slack workspaces: exports as written by Slack or by slackdump, and the Web API."""

from reverie.sources.slack.days import reader
from reverie.sources.slack.layout import claims, is_day_file

__all__ = ["claims", "is_day_file", "reader"]
