"""Train the reader's adapter on the CPU: `make train`. It needs torch, transformers and peft; nothing else does."""

import argparse
import json
import random
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file, save_file
from torch.nn import functional
from transformers import AutoModelForTokenClassification

from guards.reading.model import RECIPE
from guards.reading.tokens import Windows
from training.examples import LABELS, Example, epoch, replies

BATCH_TOKENS = 768
RANK = 32
WARM_UP_STEPS = 40
# The weights of the last part of a run are averaged, which evens out the noise of its final steps.
AVERAGED_SHARE = 0.2


def adapted(base: str, adapter: Path | None = None) -> Any:
    """The pretrained encoder with a low-rank change to each matrix. Biases, norms and the head are trained whole."""
    model = AutoModelForTokenClassification.from_pretrained(
        base, num_labels=len(LABELS), attention_probs_dropout_prob=0, hidden_dropout_prob=0.05
    )
    torch.nn.init.constant_(model.classifier.bias, -4)
    inject_adapter_in_model(
        LoraConfig(r=RANK, lora_alpha=RANK, target_modules=r".*encoder.*(query|key|value|dense)"), model
    )
    for name, tensor in model.named_parameters():
        tensor.requires_grad_("lora_" in name or "classifier" in name or tensor.ndim == 1)
    if adapter:
        stored = {_stored_name(name): name for name, _ in model.named_parameters()}
        model.load_state_dict({stored[name]: tensor for name, tensor in load_file(adapter).items()}, strict=False)
    return model


def _stored_name(name: str) -> str:
    return name.replace(".base_layer", "").replace(".default.weight", "")


def batches(examples: Iterable[Example]) -> list[list[Example]]:
    """Examples of like length go together, since padding costs as much as words."""
    grouped: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.ids) + random.random() * 3):
        if len(grouped[-1]) * len(example.ids) >= BATCH_TOKENS:
            grouped.append([])
        grouped[-1].append(example)
    random.shuffle(grouped)
    return grouped


def _padded(arrays: Iterable[Any], value: int = 0) -> Any:
    return torch.nn.utils.rnn.pad_sequence([torch.as_tensor(one) for one in arrays], True, value)


def loss_of(model: Any, batch: list[Example]) -> Any:
    ids = _padded((one.ids for one in batch), model.config.pad_token_id)
    logits = model(ids, attention_mask=_padded(np.ones(len(one.ids), np.int64) for one in batch)).logits
    # A bare "Yes" has one token to learn from, so short replies weigh more per token.
    weights = _padded(one.weights * (16 / one.weights.any(axis=1).sum()) ** 0.5 for one in batch)
    total = functional.binary_cross_entropy_with_logits(
        logits, _padded(one.targets for one in batch), weights, reduction="sum", pos_weight=torch.tensor(2.0)
    )
    return total / BATCH_TOKENS


def train(model: Any, plan: list[list[Example]], *, rate: float) -> None:
    tuned = [tensor for tensor in model.parameters() if tensor.requires_grad]
    head = list(model.classifier.parameters())
    body = [tensor for tensor in tuned if all(tensor is not one for one in head)]
    groups = [{"params": body}, {"params": head, "lr": rate * 3}]
    optimiser = torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - 0.9 * step / len(plan))
    )
    averages, first_averaged = [tensor.detach().clone() for tensor in tuned], int(len(plan) * (1 - AVERAGED_SHARE))
    started, losses = time.monotonic(), []
    model.train()
    for step, batch in enumerate(plan):
        loss = loss_of(model, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(tuned, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if step >= first_averaged:
            for average, tensor in zip(averages, tuned, strict=True):
                average.lerp_(tensor.detach(), 1 / (step - first_averaged + 1))
        if step % 50 == 0:
            seconds = time.monotonic() - started
            print(f"step {step} of {len(plan)}: loss {np.mean(losses[-50:]):.3f}, {seconds:.0f} s", flush=True)
    for average, tensor in zip(averages, tuned, strict=True):
        tensor.data = average


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--base", default=json.loads((RECIPE / "base.json").read_bytes())["name"], help="a BERT or RoBERTa"
    )
    parser.add_argument("--resume", type=Path, help="an adapter for that base, to go on from")
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--rate", type=float, default=1e-3)
    parser.add_argument("--focus", nargs="+", default=[], metavar="FILE", help="files to take whole in each epoch")
    parser.add_argument("--others", type=float, default=1, help="the share of the other replies in each epoch")
    parser.add_argument("--frozen", type=int, default=0, help="how many lower layers stay as they are, to save time")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, default=RECIPE / "adapter.safetensors")
    return parser.parse_args()


def main() -> None:
    options = _options()
    random.seed(options.seed)
    torch.manual_seed(options.seed)
    model = adapted(options.base, options.resume)
    tuned = {_stored_name(name): tensor for name, tensor in model.named_parameters() if tensor.requires_grad}
    if options.frozen:
        model.base_model.embeddings.requires_grad_(False)
        model.base_model.encoder.layer[: options.frozen].requires_grad_(False)
    windows, everything = Windows(Path(hf_hub_download(options.base, "tokenizer.json"))), list(replies())
    plan = []
    for _ in range(options.epochs):
        chosen = [reply for reply in everything if reply.file in options.focus or random.random() < options.others]
        plan += batches(epoch(windows, chosen))
    train(model, plan, rate=options.rate)
    save_file({name: tensor.detach().half() for name, tensor in tuned.items()}, options.output)


if __name__ == "__main__":
    main()
