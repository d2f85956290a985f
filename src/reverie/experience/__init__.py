"""What agents did, decided and learnt, on the same graph and index as what people said."""

from reverie.experience.agent import Agent
from reverie.experience.records import (
    Edge,
    ExperienceHit,
    ExperienceSearch,
    ExperienceStats,
    Intent,
    Neighbourhood,
    Node,
    ReasoningChain,
    Resonance,
    ToolRun,
    ToolStep,
    TypeSchema,
)

__all__ = [
    "Agent",
    "Edge",
    "ExperienceHit",
    "ExperienceSearch",
    "ExperienceStats",
    "Intent",
    "Neighbourhood",
    "Node",
    "ReasoningChain",
    "Resonance",
    "ToolRun",
    "ToolStep",
    "TypeSchema",
]
