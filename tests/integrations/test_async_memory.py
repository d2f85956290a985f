import asyncio
import threading
from contextlib import aclosing

import pytest
from model_server import ModelServer, streamed

from reverie import AsyncMemory, Memory, NotFoundError


def test_methods_and_areas_are_awaited(db):
    async def use():
        async with AsyncMemory(db, group="acme") as memory:
            await asyncio.gather(*(memory.state("Dana", "owns", each) for each in ("billing", "payroll")))
            scout = await memory.agent.named("scout")
            node = await scout.add("Retry slowly", type="rule")
            with pytest.raises(NotFoundError):
                await memory.episode(404)
            return memory.group, len(await memory.facts()), len(await memory.graph.entities()), node.author

    assert asyncio.run(use()) == ("acme", 2, 3, "scout")


def test_a_slow_step_of_a_stream_leaves_the_loop_free(sqlite_db):
    asked, may_reply = threading.Event(), threading.Event()

    def reply(_):
        asked.set()
        return streamed("free" if may_reply.wait(20) else "blocked")

    async def use(memory):
        async def release():
            await asyncio.to_thread(asked.wait, 20)
            may_reply.set()

        releasing = asyncio.create_task(release())
        chat = await memory.chat.start(title="Greeting")
        events = [event async for event in await memory.chat.send(chat.id, "Hello")]
        await releasing
        return [event.text for event in events if event.type == "delta"]

    with ModelServer(chat=reply) as server, Memory(sqlite_db, settings=server.settings()) as memory:
        assert asyncio.run(use(AsyncMemory(memory))) == ["free"]


def test_a_stream_that_is_left_early_stops_its_reply(memory):
    async def use(memory):
        chat = await memory.chat.start()
        async with aclosing(await memory.chat.send(chat.id, "Hello")) as events:
            async for event in events:
                if event.type == "started":
                    break
        return [message.state for message in await memory.chat.messages(chat.id)]

    assert asyncio.run(use(AsyncMemory(memory)))[-1] == "stopped"
