"""Whole models with random weights, from torchvision and transformers, as arguments for memlens.tune."""

import torch
import torchvision
import transformers
from workloads import Arguments, random


def classifying(batches: dict[int, float]) -> Arguments:
    """ResNet-50 at these batch sizes, each with its weight."""
    model = torchvision.models.resnet50().to("cuda", torch.float16, memory_format=torch.channels_last).eval()
    steps = {}
    for batch, weight in batches.items():
        images = random(batch, 3, 224, 224, dtype=torch.float16).to(memory_format=torch.channels_last)
        steps[lambda images=images: model(images)] = weight
    return {"step": steps, "hot": model.state_dict(), "capture": True}


def predicting(config: transformers.PretrainedConfig, capture: bool) -> Arguments:
    with torch.device("cuda"):
        model = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).eval()
        tokens = torch.randint(config.vocab_size, (1, 8))
    return {"step": lambda: model(tokens), "hot": dict(model.named_parameters()), "capture": capture}


def qwen_config() -> transformers.PretrainedConfig:
    """The sizes of Qwen2.5-0.5B."""
    return transformers.Qwen2Config(
        hidden_size=896,
        intermediate_size=4864,
        num_hidden_layers=24,
        num_attention_heads=14,
        num_key_value_heads=2,
        tie_word_embeddings=True,
    )


def resnet() -> Arguments:
    return classifying({1: 1})


def resnet_two_batches() -> Arguments:
    return classifying({1: 100, 64: 1})


def gpt2() -> Arguments:
    return predicting(transformers.GPT2Config(), capture=True)


def qwen() -> Arguments:
    return predicting(qwen_config(), capture=True)


def qwen_eager() -> Arguments:
    return predicting(qwen_config(), capture=False)


MODELS = [resnet, resnet_two_batches, gpt2, qwen, qwen_eager]
