"""Slack workspace exports, as written by Slack or by slackdump."""

from reverie.sources.slack.reader import recognise

__all__ = ["recognise"]
