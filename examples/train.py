"""Usage: train.py FOLDER. Trains a small classifier on FOLDER/LABEL/*.jpg, with PyTorch."""

import sys
from pathlib import Path

import torch
from torch import nn

import pixcl

files = sorted(Path(sys.argv[1]).glob("*/*.jpg"))
names = {name: label for label, name in enumerate(sorted({file.parent.name for file in files}))}
device = "cuda" if torch.cuda.is_available() else "cpu"
labels = torch.tensor([names[file.parent.name] for file in files], device=device)

loader = pixcl.Loader(
    files,
    size=224,
    batch_size=256,
    shuffle=True,
    augment=pixcl.RandomCrop(),
    mean=(0.485, 0.456, 0.406),
    deviation=(0.229, 0.224, 0.225),
    device=device,
)

torch.manual_seed(0)
model = nn.Sequential(
    nn.Conv2d(3, 32, 8, stride=8),
    nn.ReLU(),
    nn.Conv2d(32, 64, 4, stride=4),
    nn.ReLU(),
    nn.AdaptiveAvgPool2d(1),
    nn.Flatten(),
    nn.Linear(64, len(names)),
).to(device)
optimizer = torch.optim.Adam(model.parameters())

for epoch in range(10):
    total = torch.zeros((), device=device)
    for batch in loader:
        images = torch.from_dlpack(batch.images)  # no copy
        loss = nn.functional.cross_entropy(model(images), labels[batch.indices])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        total += loss.detach()
    print(f"epoch {epoch}: loss {total / len(loader):.4f}")
