"""Reads a chat completion, in each of the ways that servers report reasoning and running out of tokens."""

from pydantic import BaseModel, Field

from reverie.errors import ModelError

# Ollama cuts a prompt down to this context without a word. The count of tokens read gives it away.
_SMALL_CONTEXT = range(4000, 4097)
_MOST_CHARACTERS_A_TOKEN = 6


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None
    cloud_handoff: bool | None = None

    def answer(self, model: str, cap: int, prompt_length: int) -> str:
        """What the model said after its reasoning; an error if that is missing or incomplete."""
        choice, usage = self.choices[0], self.usage or _Usage()
        message = choice.message
        if message.refusal or choice.finish_reason == "content_filter":
            raise ModelError(f"The chat model {model} refused to answer: try another CHAT_MODEL.")
        read = usage.prompt_tokens or 0
        if read in _SMALL_CONTEXT and prompt_length > read * _MOST_CHARACTERS_A_TOKEN:
            raise ModelError(
                f"The chat model {model} read only {read} tokens of a longer prompt: "
                "give it a larger context (OLLAMA_CONTEXT_LENGTH in Ollama)."
            )

        content = (message.content or "").strip()
        reasoning = (message.reasoning or message.reasoning_content or "").strip()
        text = "" if content == reasoning else _after_thinking(content)  # Cactus repeats lone reasoning
        is_at_cap = (usage.completion_tokens or 0) >= cap  # Cactus gives no other sign
        ran_out = choice.finish_reason == "length" or is_at_cap
        if ran_out and not _opens_answer(text):
            text = ""  # reasoning whose opening tag was in the template
        if not text and (ran_out or content or reasoning):
            raise ModelError(
                f"The chat model {model} spent its {cap} tokens on reasoning and gave no answer: "
                "raise CHAT_REASONING_TOKENS."
            )
        if not text:
            raise ModelError(f"The chat model {model} gave an empty reply: try another CHAT_MODEL.")
        if ran_out and not _is_whole(text):
            raise ModelError(
                f"The chat model {model} was cut off at {cap} tokens: raise CHAT_REASONING_TOKENS."
            )
        return text


def _opens_answer(text: str) -> bool:
    return text.startswith(("{", "```"))


def _after_thinking(content: str) -> str:
    if _opens_answer(content):  # any tag in it is quoted text
        return content
    _, closed, rest = content.partition("</think>")
    if closed:
        return rest.strip()
    return "" if content.startswith("<think>") else content


def _is_whole(text: str) -> bool:
    """A reply can end on its very last token."""
    return text.count("{") == text.count("}") and text.rstrip("`\n").endswith("}")
