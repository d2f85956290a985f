"""The systems that are compared: how each is installed, and how its adapter is called."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub import constants, hf_hub_download

from reverie.settings import DEFAULT_ENCODER

ROOT = Path(__file__).parents[2]

_PYTHON = "3.12"  # the oldest that synaptic-memory accepts
_TOKENIZERS = "tokenizers==0.22.2"  # the peers predate its 1.0
_QUIET = {
    "ANONYMIZED_TELEMETRY": "False",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "MEM0_TELEMETRY": "False",
    "ORT_DISABLE_TELEMETRY": "1",
    "PYTHONWARNINGS": "ignore",
}


class Reply(NamedTuple):
    seconds: float
    result: Any


Call = Callable[[str, object], Reply]


@dataclass(frozen=True)
class System:
    name: str
    adapter: str
    folder: Path
    requirements: tuple[str, ...]
    from_conda: str | None = None

    def install(self) -> None:
        """Only the first call takes long. A local folder is built afresh each time."""
        if not self._environment.exists():
            _run("uv", "venv", "--quiet", "--no-project", "--python", _PYTHON, self._environment)
        install = ["uv", "pip", "install", "--quiet", "--no-config", "--compile-bytecode"]
        _run(*install, "--python", self._environment, *self.requirements)
        if self.from_conda and not (unpacked := self.folder / "conda").exists():
            create = ["micromamba", "create", "--quiet", "--yes", "--no-deps", "--channel", "conda-forge"]
            _run(*create, "--prefix", unpacked, self.from_conda)
            shutil.copytree(
                unpacked, self._environment / f"lib/python{_PYTHON}/site-packages", dirs_exist_ok=True
            )

    def megabytes(self) -> float:
        """On disk, without the bytecode that only some installers write."""
        counted = subprocess.check_output(["du", "-sk", "--exclude=__pycache__", self._environment])
        return int(counted.split()[0]) * 1024 / 1e6

    def start(self, program: str, *arguments: str | Path) -> subprocess.Popen[str]:
        """Runs a program of the environment, with its own home folder and none of the caller's settings."""
        (home := self.folder / "home").mkdir(exist_ok=True)
        variables = _QUIET | {
            "HOME": str(home),
            "HF_HUB_CACHE": constants.HF_HUB_CACHE,
            "HF_HUB_OFFLINE": "1",
            "PATH": os.defpath,
            "PEERS_MODEL": str(_model()),
            "PEERS_VECTORS": str(self.folder.parent / "vectors"),
        }
        command = [self._environment / "bin" / program, *arguments]
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=ROOT, env=variables
        )

    @contextmanager
    def opened(self, store: Path) -> Iterator[Call]:
        store.mkdir(parents=True, exist_ok=True)
        with self.start("python", "-m", f"{__package__}.adapters", self.adapter, store) as process:

            def call(action: str, argument: object) -> Reply:
                print(json.dumps([action, argument]), file=process.stdin, flush=True)
                if not (reply := process.stdout.readline()):
                    sys.exit(f"{self.name} failed to {action}: see its error above.")
                return Reply(*json.loads(reply))

            yield call

    @property
    def _environment(self) -> Path:
        return self.folder / "environment"


def reverie(work: Path) -> System:
    return System("Reverie", "for_reverie", work / "reverie", ("--reinstall-package=reverie", str(ROOT)))


def peers(work: Path) -> list[System]:
    """Each has a folder named for its version, so that a new pin starts afresh."""

    def peer(
        name: str, version: str, adapter: str, package: str, *more: str, conda: str | None = None
    ) -> System:
        requirements = (f"{package}=={version}", _TOKENIZERS, *more)
        return System(f"{name} {version}", adapter, work / f"{name}-{version}", requirements, conda)

    return [
        peer(
            "mem0",
            "2.2.1",
            "for_mem0",
            "mem0ai[nlp]",
            "fastembed==0.10.1",
            "qdrant-client==1.21.0",
            conda="spacy-model-en_core_web_sm=3.8.0",
        ),
        peer("mempalace", "3.11.0", "for_mempalace", "mempalace", "chromadb==1.5.9"),
        peer("synaptic-memory", "0.27.0", "for_synaptic", "synaptic-memory[sqlite,vector]", "onnxruntime"),
    ]


@cache
def _model() -> Path:
    """The folder of the model, with Reverie's form of it and the peers'."""
    for name in ("onnx/model.onnx", "onnx/model_quantized.onnx"):
        hf_hub_download(DEFAULT_ENCODER, name)
    return Path(hf_hub_download(DEFAULT_ENCODER, "tokenizer.json")).parent


def _run(*command: str | Path) -> None:
    if not shutil.which(command[0]):
        sys.exit(f"The comparison needs {command[0]}: install it, and run this again.")
    subprocess.run(command, check=True)
