"""Prints the default model's reading of one image, by transformers at f32. usage: with_transformers.py MODEL IMAGE"""

import sys

import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor

MAX_TOKENS = 4096


def main(name: str, path: str) -> None:
    processor = AutoProcessor.from_pretrained(name)
    model = AutoModelForImageTextToText.from_pretrained(name, dtype=torch.float32)
    content = [{"type": "image"}, {"type": "text", "text": "Convert this page to docling."}]
    prompt = processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
    inputs = processor(text=prompt, images=[Image.open(path).convert("RGB")], return_tensors="pt")
    # The published config turns the cache off.
    tokens = model.generate(**inputs, max_new_tokens=MAX_TOKENS, do_sample=False, use_cache=True)
    print(processor.decode(tokens[0, inputs["input_ids"].shape[1] :]))


if __name__ == "__main__":
    main(*sys.argv[1:])
