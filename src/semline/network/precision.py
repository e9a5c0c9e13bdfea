"""Use bf16 only where the hardware has it: elsewhere it is slower than fp32."""

import torch


def uses_bf16(device: torch.device, precision: str) -> bool:
    """`precision` is auto, bf16 or fp32."""
    if precision != "auto":
        return precision == "bf16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def autocast(device: torch.device, precision: str) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=uses_bf16(device, precision))


def keep_first_convolution_exact(network: torch.nn.Module, device: torch.device) -> None:
    """Rounding the pixels and their first filters causes most of bf16's error, and saves little."""
    for layer in network.modules():
        if isinstance(layer, torch.nn.Conv2d):
            layer.forward = torch.autocast(device.type, enabled=False)(layer.forward)  # type: ignore[method-assign]
            return
