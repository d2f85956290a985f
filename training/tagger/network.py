"""The network: MiniLM, an act for each word, and role tags for each word given one signal."""

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from markup import MESSAGE_ACTS, QUESTION_ACTS
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from reverie.models.tagger import Vocabulary

BASE = "sentence-transformers/all-MiniLM-L6-v2"
ACTS = {act: roles.split() for act, roles in (MESSAGE_ACTS | QUESTION_ACTS).items()}
ROLES = sorted({role for roles in ACTS.values() for role in roles})

WIDTH, HEADS, LAYERS, ROLE_WIDTH, REACH = 384, 12, 6, 192, 12
# The base model's names for a layer's parts.
_PARTS = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "norm": "output.LayerNorm",
}


def base_file(name: str) -> Path:
    return Path(hf_hub_download(BASE, name))


class Layer(nn.Module):
    def __init__(self, base: dict[str, Tensor], prefix: str) -> None:
        super().__init__()
        self.project, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.mix_norm, self.norm = nn.LayerNorm(WIDTH, 1e-12), nn.LayerNorm(WIDTH, 1e-12)
        self.drop = nn.Dropout(0.1)
        weights = {}
        for kind in ("weight", "bias"):
            weights |= {
                f"{ours}.{kind}": base[f"{prefix}.{theirs}.{kind}"] for ours, theirs in _PARTS.items()
            }
            parts = [base[f"{prefix}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            weights[f"project.{kind}"] = torch.cat(parts)
        self.load_state_dict(weights)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        rows = states.shape[0]
        query, key, value = (
            self.project(states).view(rows, -1, 3, HEADS, WIDTH // HEADS).permute(2, 0, 3, 1, 4)
        )
        mixed = functional.scaled_dot_product_attention(query, key, value, mask)
        states = self.mix_norm(states + self.drop(self.mix(mixed.transpose(1, 2).reshape(rows, -1, WIDTH))))
        return self.norm(states + self.drop(self.narrow(functional.gelu(self.widen(states)))))


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        base = load_file(base_file("model.safetensors"))
        self.pieces = nn.Embedding.from_pretrained(base["embeddings.word_embeddings.weight"])
        places = (
            base["embeddings.position_embeddings.weight"] + base["embeddings.token_type_embeddings.weight"][0]
        )
        self.places = nn.Embedding.from_pretrained(places)
        self.shapes = nn.Embedding.from_pretrained(torch.zeros(Vocabulary.SHAPES, WIDTH), freeze=False)
        self.kinds = nn.Embedding.from_pretrained(torch.zeros(2, WIDTH), freeze=False)
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.norm.load_state_dict({kind: base[f"embeddings.LayerNorm.{kind}"] for kind in ("weight", "bias")})
        self.layers = nn.ModuleList(Layer(base, f"encoder.layer.{number}") for number in range(LAYERS))
        self.drop = nn.Dropout(0.1)
        self.heads = Heads()

    def read(self, ids: Tensor, shapes: Tensor, firsts: Tensor, is_question: Tensor) -> Tensor:
        """A vector for each word."""
        states = self.pieces(ids) + self.places(torch.arange(ids.shape[1]))
        states = self.drop(self.norm(states + self.shapes(shapes) + self.kinds(is_question)))
        mask = (ids != 0)[:, None, None] if self.training else None  # in use there is no padding
        for layer in self.layers:
            states = layer(states, mask)
        return self.drop(states[torch.arange(ids.shape[0])[:, None], firsts])

    def forward(self, ids: Tensor, shapes: Tensor, firsts: Tensor, is_question: Tensor) -> tuple[Tensor, ...]:
        """For one text: each word's act, the words that may be signals, and the role tags for each."""
        words = self.read(ids, shapes, firsts, is_question)
        acts = self.heads.acts(words, is_question)[0].exp()
        signals = ((acts[:, 0] < 0.8) | (acts[:, 0] == acts[:, 0].min())).nonzero()[:, 0]
        return acts, signals, self.heads.tags(words[torch.zeros_like(signals)], signals)


class Heads(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.act = nn.Linear(WIDTH, 1 + len(ACTS))
        self.act.bias.data[0] = 4  # most words signal nothing
        unfit = [[False] + [act not in acts for act in ACTS] for acts in (MESSAGE_ACTS, QUESTION_ACTS)]
        self.register_buffer("unfit", torch.tensor(unfit) * -1e4)
        self.word, self.signal = nn.Linear(WIDTH, ROLE_WIDTH), nn.Linear(WIDTH, ROLE_WIDTH)
        self.distance = nn.Embedding(2 * REACH + 1, ROLE_WIDTH)
        self.distance.weight.data *= 0.3
        self.sweep = nn.GRU(ROLE_WIDTH, ROLE_WIDTH // 2, batch_first=True, bidirectional=True)
        self.tag = nn.Linear(2 * ROLE_WIDTH, 1 + 2 * len(ROLES))

    def acts(self, words: Tensor, is_question: Tensor) -> Tensor:
        return (self.act(words) + self.unfit[is_question]).log_softmax(-1)

    def tags(self, words: Tensor, signals: Tensor, lengths: Tensor | None = None) -> Tensor:
        """A row of `words` for each signal. `lengths` is for padded rows."""
        distances = (torch.arange(words.shape[1]) - signals[:, None]).clamp(-REACH, REACH) + REACH
        signal = self.signal(words[torch.arange(words.shape[0]), signals])[:, None]
        paired = functional.gelu(self.word(words) + signal + self.distance(distances))
        if lengths is None:
            swept = self.sweep(paired)[0]
        else:
            packed = nn.utils.rnn.pack_padded_sequence(
                paired, lengths, batch_first=True, enforce_sorted=False
            )
            swept = nn.utils.rnn.pad_packed_sequence(
                self.sweep(packed)[0], True, total_length=words.shape[1]
            )[0]
        return self.tag(torch.cat([paired, swept], -1)).log_softmax(-1)
