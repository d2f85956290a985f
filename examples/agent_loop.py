"""An agent that does not repeat its mistake. A rule stands in for the model, so it needs no key.

python examples/agent_loop.py [STORE]
"""

import sys

from reverie import Memory

TASK = "Deploy the billing service"


def deploy_at_once() -> tuple[bool, str]:
    return False, "The migration locked the invoices table, and the deploy was rolled back."


def deploy_in_stages() -> tuple[bool, str]:
    return True, "All three stages are healthy."


TOOLS = {tool.__name__: tool for tool in (deploy_at_once, deploy_in_stages)}


def failed_tools(memory: Memory, task: str) -> set[str]:
    """The tools that failed when a task like this was tried before."""
    hits = memory.agent.search(task, intent="past_failures", types=["session"]).hits
    steps = (step for hit in hits for step in memory.agent.timeline(hit.node.id))
    return {step.properties["tool_name"] for step in steps if step.type == "tool_call" and step.failures}


def work(memory: Memory, task: str) -> None:
    print(memory.context(task))  # what the team knows, ready for a model's prompt
    avoided = failed_tools(memory, task)
    tool = next(name for name in TOOLS if name not in avoided)

    session = memory.agent.start_session("deployer", task)
    reason = f"{', '.join(avoided)} failed before" if avoided else "It is the quickest"
    decision = memory.agent.record_decision(session.id, f"Use {tool}", reason)
    worked, result = TOOLS[tool]()
    memory.agent.log_action(session.id, tool, result=result, success=worked)
    memory.agent.record_outcome(decision.id, result, success=worked)
    memory.agent.end_session(session.id, worked)
    print(f"{tool} {'worked' if worked else 'failed'}. Chosen because: {reason}.\n")


if __name__ == "__main__":
    with Memory(sys.argv[1] if sys.argv[1:] else ":memory:", group="example") as memory:
        memory.state("Priya", "owns", "billing service", author="Sam", at="2026-02-03")
        work(memory, TASK)
        work(memory, TASK)
