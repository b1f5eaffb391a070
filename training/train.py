"""Train the learned reader's adapter on the CPU: `make train`. It needs torch, which nothing else does."""

import argparse
import json
import random
import time

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch.nn import functional

from guards.reading.encoder import FIRST_PLACE
from guards.reading.model import ADAPTER, pretrained_file
from guards.reading.tokens import Windows
from tests.accuracy.examples import LABELS, epoch

BATCH_TOKENS = 768
WORD_DROPOUT = 0.04


class Reader:
    """A frozen RoBERTa encoder in bfloat16. Its low-rank changes, biases, norms and head are trained."""

    def __init__(self, rank):
        self.config = json.loads(pretrained_file("config.json").read_bytes())
        stored = {
            name.removeprefix("roberta."): tensor
            for name, tensor in load_file(pretrained_file("model.safetensors")).items()
        }
        # How large each input of each matrix gets, which the 8-bit build evens out.
        self.ranges = {}
        self.frozen = {name: tensor.bfloat16() for name, tensor in stored.items()}
        self.tuned = {
            "head.weight": torch.randn(len(LABELS), self.config["hidden_size"]) * 0.02,
            "head.bias": torch.full([len(LABELS)], -4.0),
        }
        for name, tensor in stored.items():
            if name.startswith(("encoder.", "embeddings.LayerNorm")) and tensor.ndim == 1:
                self.tuned[name] = tensor.float()
            elif name.startswith("encoder."):
                stem = name.removesuffix(".weight")
                self.tuned[f"{stem}.down"] = torch.randn(rank, tensor.shape[1]) / tensor.shape[1] ** 0.5
                self.tuned[f"{stem}.up"] = torch.zeros(tensor.shape[0], rank)

    def linear(self, hidden, name):
        if not torch.is_grad_enabled():
            largest = hidden.abs().amax(0).float()
            self.ranges[f"{name}.range"] = torch.maximum(largest, self.ranges.get(f"{name}.range", largest))
        bias, down, up = (self.tuned[f"{name}.{part}"].bfloat16() for part in ("bias", "down", "up"))
        return torch.addmm(functional.linear(hidden, self.frozen[f"{name}.weight"], bias), hidden @ down.T, up.T)

    def norm(self, hidden, name):
        weight, bias = (self.tuned[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(hidden.float(), weight.shape, weight, bias, self.config["layer_norm_eps"])

    def __call__(self, ids, present):
        words, places, kinds = (
            self.frozen[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        kept = torch.rand(*ids.shape, 1) > WORD_DROPOUT
        embedded = words[ids].float() * kept + places[FIRST_PLACE : FIRST_PLACE + ids.shape[1]] + kinds[0]
        hidden = self.norm(embedded.flatten(0, 1), "embeddings")
        padding = torch.where(present, 0.0, -1e4)[:, None, None, :]
        for layer in range(self.config["num_hidden_layers"]):
            name, narrow = f"encoder.layer.{layer}", hidden.bfloat16()
            query, key, value = (
                self.linear(narrow, f"{name}.attention.self.{part}")
                .view(*ids.shape, self.config["num_attention_heads"], -1)
                .transpose(1, 2)
                .float()
                for part in ("query", "key", "value")
            )
            attended = (
                functional.scaled_dot_product_attention(query, key, value, padding)
                .transpose(1, 2)
                .reshape(hidden.shape)
            )
            hidden = self.norm(
                hidden + self.linear(attended.bfloat16(), f"{name}.attention.output.dense"), f"{name}.attention.output"
            )
            wide = functional.gelu(self.linear(hidden.bfloat16(), f"{name}.intermediate.dense"))
            hidden = self.norm(hidden + self.linear(wide, f"{name}.output.dense"), f"{name}.output")
        return functional.linear(
            functional.dropout(hidden, 0.1), self.tuned["head.weight"], self.tuned["head.bias"]
        ).view(*ids.shape, -1)


def batches(examples):
    """Examples of like length go together, since padding costs as much as words."""
    grouped = [[]]
    for example in sorted(examples, key=lambda example: len(example.ids) + random.random() * 2):
        if len(grouped[-1]) * len(example.ids) >= BATCH_TOKENS:
            grouped.append([])
        grouped[-1].append(example)
    random.shuffle(grouped)
    return grouped


def padded(arrays):
    return torch.nn.utils.rnn.pad_sequence([torch.as_tensor(array) for array in arrays], batch_first=True)


def loss_of(reader, batch):
    logits = reader(padded(one.ids for one in batch), padded(np.ones(len(one.ids), bool) for one in batch))
    # A bare "Yes" has one token to learn from, so short replies weigh more per token.
    weights = padded(one.weights * (16 / one.weights.any(axis=1).sum()) ** 0.5 for one in batch)
    targets = padded(one.targets for one in batch)
    return (
        functional.binary_cross_entropy_with_logits(
            logits, targets, weights, reduction="sum", pos_weight=torch.tensor(2.0)
        )
        / BATCH_TOKENS
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--rank", type=int, default=32)
    parser.add_argument("--rate", type=float, default=1e-3)
    parser.add_argument("--output", default=ADAPTER)
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    windows = Windows(pretrained_file("tokenizer.json"))
    reader = Reader(options.rank)
    parameters = [tensor.requires_grad_() for tensor in reader.tuned.values()]
    plan = [batch for _ in range(options.epochs) for batch in batches(epoch(windows))]
    optimiser = torch.optim.AdamW(parameters, options.rate, betas=(0.9, 0.98), weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 80, 1 - step / len(plan)))
    started, losses = time.monotonic(), []
    for step, batch in enumerate(plan, 1):
        loss = loss_of(reader, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if step % 50 == 0:
            print(
                f"step {step} of {len(plan)}: loss {np.mean(losses[-50:]):.3f}, {time.monotonic() - started:.0f} s",
                flush=True,
            )
    with torch.no_grad():
        for batch in plan[:40]:
            loss_of(reader, batch)
    save_file({name: tensor.detach().half() for name, tensor in (reader.tuned | reader.ranges).items()}, options.output)


if __name__ == "__main__":
    main()
