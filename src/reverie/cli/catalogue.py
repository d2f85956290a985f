"""Every command. To add one, write it in `commands/`, list it here and describe it in docs/cli.md."""

# Under each heading: name -> (a function or a `typer.Typer` in `commands/`, what it does).
SECTIONS = {
    "Get started": {
        "demo": ("demo.demo", "Try Reverie on a small, invented team history"),
        "import": ("importing.import_", "Read exports of conversations into memory"),
        "ask": ("asking.ask", "Answer a question, with the quotes that prove it"),
    },
    "Look things up": {
        "search": ("asking.search", "Find messages"),
        "brief": ("facts.brief", "A topic's owner, tasks, blockers and decisions"),
        "context": ("topics.context", "What is relevant, packed for a model's prompt"),
        "explore": ("topics.explore", "Conversations and facts, grouped by topic"),
        "changes": ("facts.changes", "What started or ended since a date"),
        "facts": ("facts.facts", "What is true now, or was on a date"),
        "traverse": ("scale.traverse", "Follow facts from an entity, over several hops"),
        "cypher": ("scale.cypher", "Query the graph in Neo4j, read-only"),
        "entities": ("browsing.entities", "The people and things that facts are about"),
        "episodes": ("browsing.episodes", "The latest conversations"),
        "episode": ("browsing.episode", "One conversation in full"),
        "reflections": ("browsing.reflections", "Patterns across conversations"),
        "statements": ("browsing.statements", "Notable sentences that sleep kept"),
        "agent": ("agent.app", "Search and review what agents did and learnt"),
    },
    "Add, correct and remove": {
        "sync": ("syncing.app", "Read what is new in a live Slack workspace"),
        "remember": ("noting.remember", "Store one message"),
        "state": ("noting.state", "State that a fact starts or ends"),
        "correct": ("correcting.app", "Reject, edit or annotate facts; merge or split names"),
        "ontology": ("ontology.app", "Show or define types and predicates"),
        "forget": ("forgetting.forget", "Remove messages for good, with all that came of them"),
    },
    "Connect agents": {
        "connect": ("mcp.connect", "Add Reverie to Claude Code, VS Code or Cursor"),
        "mcp": ("mcp.mcp", "Serve the memory to agents over MCP"),
        "hook": ("mcp.hook", "Answer one of Claude Code's hooks"),
        "skills": ("skills.app", "Detect, review and export what worked repeatedly"),
    },
    "Serve a team": {
        "serve": ("serving.serve", "Open the workbench, the HTTP API and MCP over HTTP"),
        "worker": ("serving.worker", "Embed and sleep in the background"),
        "migrate": ("scale.migrate", "Create or upgrade the store's tables"),
        "copies": ("scale.copies", "Bring HNSW, Qdrant, Neo4j and S3 up to date"),
        "token": ("access.app", "Create, list and revoke access tokens"),
        "audit": ("access.audit", "Who approved, corrected or forgot what"),
    },
    "Look after the memory": {
        "status": ("upkeep.status", "What is stored, and what is pending"),
        "sleep": ("upkeep.sleep", "Turn new conversations into facts"),
        "runs": ("upkeep.runs", "What the latest sleep runs did"),
        "reindex": ("upkeep.reindex", "Finish the vectors, or switch embedding model"),
        "export": ("exporting.export", "Write the memory as JSON Lines, Markdown or a graph"),
        "backup": ("exporting.backup", "Copy the store, safely while others write"),
        "timezone": ("upkeep.timezone", "Show or set the group's time zone"),
        "doctor": ("doctor.doctor", "Check the store, the models and the engines"),
    },
}

COMMANDS = {name: entry for section in SECTIONS.values() for name, entry in section.items()}


def overview() -> str:
    lines = [
        "Usage: reverie COMMAND [OPTIONS]",
        "",
        "A memory for teams and their AI agents: cited answers from your conversations.",
    ]
    width = max(map(len, COMMANDS))
    for heading, section in SECTIONS.items():
        lines += ["", f"{heading}:"]
        lines += [f"  {name:{width}}  {summary}" for name, (_, summary) in section.items()]
    return "\n".join(
        [*lines, "", "`reverie COMMAND --help` lists its options; `reverie --version` the version."]
    )
