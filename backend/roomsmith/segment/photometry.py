"""Makes clean renders look as if many cameras had taken them. Runs on a whole batch, on its device."""

import torch
import torch.nn.functional as F
from torch import Tensor


def distort(images: Tensor) -> Tensor:
    """(B, 3, H, W) from 0 to 255, with random colours, light, sharpness and noise."""
    B, _, H, W = images.shape

    def normal(std: float, chance: float, *shape: int) -> Tensor:
        """Zero for the images that this change passes over."""
        chosen = torch.rand(B, 1, 1, 1, device=images.device) < chance
        return torch.randn(B, *(shape or (1, 1, 1)), device=images.device) * std * chosen

    x = images.contiguous() / 255
    grey = x.mean(dim=1, keepdim=True)
    tint, hue = x - grey, normal(2.0, 0.2) + normal(0.12, 0.7)
    tint = tint * hue.cos() + (tint.roll(1, dims=1) - tint.roll(-1, dims=1)) * (hue.sin() / 3**0.5)
    x = (grey + tint * normal(0.4, 0.8).exp()).clamp(0, 1) ** normal(0.22, 0.7).exp()
    x = (x - 0.5) * normal(0.15, 0.6).exp() + 0.5
    x = x * (normal(0.15, 0.7) + normal(0.05, 0.6, 3, 1, 1)).exp()  # exposure and white balance
    for cells, std in ((4, 0.18), (40, 0.035)):  # uneven light, then stains and wear
        x = x * F.interpolate(normal(std, 0.4, 1, cells, cells), (H, W), mode="bilinear").exp()
    wide = F.pad(x, (1, 1, 1, 1), mode="replicate")
    wide = wide[:, :, :-2] + wide[:, :, 1:-1] + wide[:, :, 2:]
    detail = x - (wide[..., :-2] + wide[..., 1:-1] + wide[..., 2:]) / 9
    x = x + detail * (normal(0.8, 0.5) + normal(1.0, 0.3).abs()).clamp(min=-1)
    x = x + normal(0.02, 0.4) * torch.randn_like(x[0])
    return x.clamp(0, 1) * 255
