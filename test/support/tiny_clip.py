"""A real `open_clip` model, small enough to be trained on rendered crops in seconds."""

import json

import cv2
import numpy as np

_CONFIG = {
    "embed_dim": 32,
    "vision_cfg": {"image_size": 32, "layers": [1, 1, 1, 1], "width": 8, "head_width": 32, "patch_size": None},
    "text_cfg": {"context_length": 10, "vocab_size": 49408, "width": 32, "heads": 2, "layers": 1},
}


def train(folder, examples, other_captions, steps=150):
    """Save a model that gives each (square image, caption) its own caption rather than any other."""
    import open_clip
    import torch
    from safetensors.torch import save_file

    torch.manual_seed(0)
    random, model = np.random.default_rng(0), open_clip.CLIP(**_CONFIG)
    torch.nn.init.normal_(model.token_embedding.weight.requires_grad_(False))
    captions = list(dict.fromkeys([*(caption for _, caption in examples), *other_captions]))
    tokens = open_clip.tokenize([f"a photo of a {caption}" for caption in captions], 10)
    labels = torch.tensor([captions.index(caption) for _, caption in examples])
    small = [cv2.resize(image, (32, 32), interpolation=cv2.INTER_AREA) for image, _ in examples]
    pixels = (np.stack(small) / 255 - open_clip.OPENAI_DATASET_MEAN) / open_clip.OPENAI_DATASET_STD
    pixels = torch.tensor(pixels, dtype=torch.float32).permute(0, 3, 1, 2)
    optimiser = torch.optim.Adam([weight for weight in model.parameters() if weight.requires_grad])
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps)
    for _ in range(steps):
        batch = random.choice(len(examples), 32, replace=False)
        images = model.encode_image(pixels[batch].rot90(int(random.integers(4)), (2, 3)), normalize=True)
        loss = torch.nn.functional.cross_entropy(
            15 * images @ model.encode_text(tokens, normalize=True).T, labels[batch]
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    write_config(folder)
    save_file(model.state_dict(), folder / "open_clip_model.safetensors")


def write_config(folder):
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": _CONFIG}))
