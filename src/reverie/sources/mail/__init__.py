"""E-mail: mbox files, and single messages such as .eml files."""

from reverie.sources.mail.mailbox import claims, reader

__all__ = ["claims", "reader"]
