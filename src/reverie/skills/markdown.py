"""A skill as Markdown, and as a folder in the Agent Skills format."""

from collections.abc import Iterable
from pathlib import Path

from reverie.errors import InputError
from reverie.skills.records import SkillSpec

_MARK = "generator: reverie"


def as_markdown(skill: SkillSpec) -> str:
    steps = (f"{number}. {step}" for number, step in enumerate(skill.steps, 1))
    guardrails = (f"- {guardrail}" for guardrail in skill.guardrails)
    lines = [f"# {skill.name}", "", skill.description, "", "## Steps", "", *steps]
    return "\n".join([*lines, "", "## Guardrails", "", *guardrails, ""])


def write_folders(skills: Iterable[SkillSpec], folder: Path) -> list[Path]:
    """Replaces only what an earlier export wrote."""
    files = {folder / skill.name / "SKILL.md": _with_front_matter(skill) for skill in skills}
    try:
        for file in files:
            if file.exists() and _MARK.encode() not in file.read_bytes():
                raise InputError(f"{file} was not written by Reverie: move it, or export to another folder.")
        for file, text in files.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, "utf-8")
    except OSError as error:
        raise InputError(
            f"{error.filename or folder} cannot be written ({error.strerror}): choose another folder."
        ) from error
    return list(files)


def _with_front_matter(skill: SkillSpec) -> str:
    """It has no `allowed-tools`, which would approve tools in advance."""
    import yaml

    metadata = {"generator": "reverie", "version": str(skill.version)}
    front = {"name": skill.name, "description": skill.description, "metadata": metadata}
    return f"---\n{yaml.safe_dump(front, allow_unicode=True, sort_keys=False)}---\n\n{as_markdown(skill)}"
