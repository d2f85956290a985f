"""Chat with memory, in threads that branch and merge."""

from reverie.chat.chats import Chats

__all__ = ["Chats"]
