"""Choosing the device that Cycles renders on: "cpu", or a kind and a number such as "OPTIX:1"."""

import re
from typing import Any

import bpy

from ..core.errors import InputError

KINDS = ("OPTIX", "CUDA", "HIP", "METAL", "ONEAPI")  # a card that has two is faster with the first


def _preferences() -> Any:
    return bpy.context.preferences.addons["cycles"].preferences


def _cards(kind: str) -> list[Any]:
    return [card for card in _preferences().get_devices_for_type(kind) if card.type == kind]


def gpus() -> list[str]:
    """The GPUs that Cycles can use, each once."""
    built_in = {item[0] for item in _preferences().get_device_types(bpy.context)}
    for kind in KINDS:
        if kind in built_in and (cards := _cards(kind)):
            return [f"{kind}:{number}" for number in range(len(cards))]
    return []


def choose_device(name: str = "auto", worker: int = 0) -> str:
    """The device for a `--device` name. Where that names no one GPU, workers take them in turn."""
    if name == "cpu":
        return "cpu"
    found = gpus()
    if name == "auto":
        return found[worker % len(found)] if found else "cpu"
    # Like torch, "cuda" also covers AMD's cards.
    suited = [gpu for gpu in found if gpu.startswith("METAL") == (name == "mps")]
    if suited and name in ("cuda", "mps"):
        return suited[worker % len(suited)]
    if (numbered := re.fullmatch(r"cuda:(\d+)", name)) and int(numbered[1]) < len(suited):
        return suited[int(numbered[1])]
    names = ["mps" if gpu.startswith("METAL") else f"cuda:{number}" for number, gpu in enumerate(found)]
    raise InputError(f"Cycles finds no device {name!r}. Use one of: {', '.join(['auto', 'cpu', *names])}.")


def use_device(scene: bpy.types.Scene, device: str) -> None:
    """Naming a GPU changes Blender's preferences, so inside a user's Blender the device is "scene"."""
    if device == "scene":
        return
    scene.cycles.device = "CPU" if device == "cpu" else "GPU"
    if device != "cpu":
        kind, number = device.split(":")
        preferences = _preferences()
        preferences.compute_device_type = kind
        chosen = _cards(kind)[int(number)].id
        for card in preferences.devices:
            card.use = card.id == chosen
        scene.cycles.denoising_use_gpu = True
