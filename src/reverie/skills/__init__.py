"""Procedures drawn from repeated success. Agents see one only once a person approves it."""

from reverie.skills.records import Evidence, Pattern, Skill, SkillSpec, SkillStatus
from reverie.skills.workbench import Skills

__all__ = ["Evidence", "Pattern", "Skill", "SkillSpec", "SkillStatus", "Skills"]
