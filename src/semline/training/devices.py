"""Place a training on its devices, whether Lightning, torchrun or srun starts the processes."""

import atexit
import logging
import os
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

import torch
from lightning.fabric.plugins.environments import (
    ClusterEnvironment,
    LightningEnvironment,
    SLURMEnvironment,
    TorchElasticEnvironment,
)
from lightning.pytorch.strategies import DDPStrategy
from torch import distributed

from semline.core.errors import SemlineError
from semline.training.config.sections import Hardware

Value = TypeVar("Value")
_PATIENCE = timedelta(hours=6)  # the first process may have a data set to download


def find_launcher() -> ClusterEnvironment | None:
    """torchrun or srun, if that has started a process for each device."""
    if TorchElasticEnvironment.detect():
        return TorchElasticEnvironment()
    if SLURMEnvironment.detect() and (tasks := int(os.environ["SLURM_NTASKS"])) > 1:
        nodes = int(os.environ.get("SLURM_NNODES", 1))
        os.environ.setdefault("SLURM_NTASKS_PER_NODE", str(tasks // nodes))
        return SLURMEnvironment()
    return None


def _visible_gpus(hardware: Hardware) -> int:
    return 0 if hardware.accelerator == "cpu" else torch.cuda.device_count()


def devices_per_node(hardware: Hardware) -> int:
    if isinstance(hardware.devices, list):
        return len(hardware.devices)
    if hardware.devices == "auto" or hardware.devices == -1:
        return max(1, _visible_gpus(hardware))
    return hardware.devices


def loader_workers(hardware: Hardware) -> int:
    if hardware.workers is not None:
        return hardware.workers
    if not _visible_gpus(hardware):  # workers would only take cores from the network
        return 0
    return min(8, (os.cpu_count() or 1) // devices_per_node(hardware))


def _launched_devices(hardware: Hardware, processes: int, slurm: bool) -> list[torch.device]:
    """The device of each process on this node, as that process numbers it."""
    gpus = _visible_gpus(hardware)
    if not gpus:
        return [torch.device("cpu")] * processes
    if isinstance(hardware.devices, list):
        return [torch.device("cuda", index) for index in hardware.devices]
    if gpus == 1 and slurm:  # each task sees only the GPU that is its own
        return [torch.device("cuda", 0)] * processes
    if gpus < processes:
        raise SemlineError(f"{processes} processes were started on a node with {gpus} GPUs")
    if gpus > processes:
        logging.getLogger(__name__).warning(f"Only {processes} of the {gpus} GPUs have a process.")
    return [torch.device("cuda", index) for index in range(processes)]


def placement(hardware: Hardware) -> dict[str, Any]:
    """The Trainer's arguments for where it runs."""
    arguments = hardware.model_dump(include={"accelerator", "devices", "strategy"})
    if hardware.accelerator == "auto" and not _visible_gpus(hardware):
        arguments["accelerator"] = (
            "cpu"  # Lightning would take a Mac's GPU, on which nothing has run
        )
    # Some timm backbones keep the layers after the last map that we read.
    ddp: dict[str, Any] = {"find_unused_parameters": True}
    if (launcher := find_launcher()) is None:
        if hardware.strategy == "auto" and devices_per_node(hardware) * hardware.nodes > 1:
            # Left to itself, Lightning would wait for SLURM to start the other processes.
            arguments["strategy"] = DDPStrategy(cluster_environment=LightningEnvironment(), **ddp)
        return arguments | {"num_nodes": hardware.nodes}

    slurm = isinstance(launcher, SLURMEnvironment)
    processes = int(os.environ["SLURM_NTASKS_PER_NODE" if slurm else "LOCAL_WORLD_SIZE"])
    nodes, uneven = divmod(launcher.world_size(), processes)
    agrees = hardware.devices in ("auto", -1) or devices_per_node(hardware) == processes
    if uneven or not agrees or hardware.nodes not in (1, nodes):
        raise SemlineError(
            f"hardware: {hardware.nodes} nodes of {hardware.devices} devices do not fit the "
            f"{launcher.world_size()} processes that were started, {processes} on this node"
        )
    if hardware.strategy != "auto":
        return arguments | {"devices": processes, "num_nodes": nodes}
    devices = _launched_devices(hardware, processes, slurm)
    strategy = DDPStrategy(parallel_devices=devices, cluster_environment=launcher, **ddp)
    return {"accelerator": arguments["accelerator"], "strategy": strategy, "num_nodes": nodes}


def on_first_process(work: Callable[[], Value]) -> Value:
    """Do `work` once, and give its result to every process that a launcher has started."""
    if (launcher := find_launcher()) is None:
        return work()
    if not distributed.is_initialized():  # Lightning then takes this group over
        os.environ["MASTER_ADDR"] = launcher.main_address
        os.environ["MASTER_PORT"] = str(launcher.main_port)
        distributed.init_process_group(
            "cpu:gloo,cuda:nccl" if torch.cuda.is_available() else "gloo",
            timeout=_PATIENCE,
            world_size=launcher.world_size(),
            rank=launcher.global_rank(),
        )
        atexit.register(distributed.destroy_process_group)
    box: list[Any] = [work() if launcher.global_rank() == 0 else None]
    distributed.broadcast_object_list(box, device=torch.device("cpu"))
    result: Value = box[0]
    return result
