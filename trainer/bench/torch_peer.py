"""Times training steps of our two networks in PyTorch, and prints pairs a second.

PyTorch gets its best case: batches are made up beforehand and have no padding, both questions go
through one LSTM call (cuDNN on a GPU), and no text is handled.
"""

import argparse
import time
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

# Quora's means, after our normaliser.
WORDS_IN_QUESTION, PIECES_IN_QUESTION = 11, 13
WORDS, PIECES, CLUES, FEATURES = 60_000, 28_000, 10, 15
WIDTH, UNITS, CONTEXT, ALIGNMENT = 192, 128, 384, 128
WARM_UP_STEPS, SECONDS = 20, 10

Step = Callable[[], Tensor]


def common_words_first(vocabulary: int, questions: int, length: int) -> Tensor:
    weights = torch.arange(1, vocabulary + 1).float().reciprocal()
    return weights.multinomial(questions * length, replacement=True).view(questions, length)


def descend(loss: Tensor, dense: nn.Module, optimisers: list[torch.optim.Optimizer]) -> Tensor:
    loss.backward()
    nn.utils.clip_grad_norm_(dense.parameters(), 1.25)
    for optimiser in optimisers:
        optimiser.step()
        optimiser.zero_grad()
    return loss


def article(pairs: int) -> Step:
    vectors = torch.randn(WORDS, 300) / 6
    lstm = nn.LSTM(300, 50, batch_first=True)
    optimiser = torch.optim.Adadelta(lstm.parameters())
    words, labels = common_words_first(WORDS, 2 * pairs, WORDS_IN_QUESTION), torch.rand(pairs).round()

    def step() -> Tensor:
        last = lstm(vectors[words])[0][:, -1]
        similarity = (last[:pairs] - last[pairs:]).norm(p=1, dim=1).neg().exp()
        return descend(functional.mse_loss(similarity, labels), lstm, [optimiser])

    return step


def full(pairs: int) -> Step:
    tables = nn.ModuleList(nn.Embedding(PIECES, width, sparse=True) for width in (WIDTH, 1))
    shapes = {
        "context": (2 * UNITS + WIDTH, CONTEXT),
        "gate": (CONTEXT, 1),
        "search_context": (CONTEXT, WIDTH),
        "sentence": (2 * UNITS, WIDTH),
        "search": (2 * UNITS, WIDTH),
        "project": (2 * UNITS + WIDTH, ALIGNMENT),
        "compare": (4 * ALIGNMENT + 1 + CLUES, ALIGNMENT),
        "hidden": (4 * ALIGNMENT + FEATURES + 2, 192),
        "score": (192, 1),
    }
    layers = nn.ModuleDict({name: nn.Linear(*shape) for name, shape in shapes.items()})
    layers["lstm"] = nn.LSTM(WIDTH, UNITS, batch_first=True, bidirectional=True)
    optimisers = [torch.optim.SparseAdam(list(tables.parameters())), torch.optim.AdamW(layers.parameters(), fused=True)]
    pieces = common_words_first(PIECES, 2 * pairs, PIECES_IN_QUESTION)
    clues, features = torch.rand(*pieces.shape, CLUES), torch.rand(pairs, FEATURES)
    labels, targets, places = torch.rand(pairs, 1).round(), torch.randn(2 * pairs, WIDTH), torch.arange(pairs)

    def partners(questions: Tensor) -> Tensor:
        return torch.cat([questions[pairs:], questions[:pairs]])

    def align(embedded: Tensor, own: Tensor) -> Tensor:
        directions = functional.normalize(embedded.detach()[..., :ALIGNMENT], dim=2)
        cosines, others = directions.bmm(partners(directions).mT), partners(own)
        aligned = cosines.baddbmm(own, others.mT, beta=4, alpha=0.12).softmax(2).bmm(others)
        rows = [own, aligned, (own - aligned).abs(), own * aligned, cosines.amax(2, True), clues]
        compared = layers["compare"](torch.cat(rows, 2)).relu()
        sides = torch.cat([compared.amax(1), compared.mean(1)], 1)
        return torch.cat([sides[:pairs] + sides[pairs:], (sides[:pairs] - sides[pairs:]).abs()], 1)

    def step() -> Tensor:
        embedded, importance = (table(pieces) for table in tables)
        dropped = functional.dropout(embedded, 0.1)
        states = layers["lstm"](dropped)[0]
        both, pooled = torch.cat([states, dropped], 2), states.amax(1)
        context = layers["context"](both).relu()
        weights = (importance + layers["gate"](context)).exp()
        bag, context = (functional.normalize((weights * rows).sum(1)) for rows in (embedded, context))
        sentence = functional.normalize(bag + layers["sentence"](pooled))
        search = functional.normalize(bag + layers["search"](pooled) + layers["search_context"](context))
        distance = (sentence[:pairs] - sentence[pairs:]).norm(p=1, dim=1, keepdim=True)
        cosine = (search[:pairs] * search[pairs:]).sum(1, True).detach()
        aligned = functional.dropout(align(embedded, layers["project"](both)), 0.1)
        hidden = layers["hidden"](torch.cat([aligned, features, distance, cosine], 1)).relu()
        logits = layers["score"](functional.dropout(hidden, 0.1)), 3 - 0.6 * distance
        loss = functional.cross_entropy(20 * sentence[:pairs] @ sentence[pairs:].T, places) - (search * targets).mean()
        for logit in logits:
            loss = loss + functional.binary_cross_entropy_with_logits(logit, labels)
        return descend(loss, layers, optimisers)

    return step


def main() -> None:
    recipes = {"article": article, "full": full}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", choices=recipes)
    parser.add_argument("batch", type=int)
    parser.add_argument("device")
    arguments = parser.parse_args()
    torch.set_default_device(arguments.device)
    torch.set_flush_denormal(True)
    step = recipes[arguments.recipe](arguments.batch)
    for _ in range(WARM_UP_STEPS):
        step().item()
    steps, start = 0, time.perf_counter()
    while time.perf_counter() - start < SECONDS:
        step()
        steps += 1
    step().item()  # Waits for a GPU to catch up.
    print((steps + 1) * arguments.batch / (time.perf_counter() - start))


if __name__ == "__main__":
    main()
