"""What detection does to the program that calls it."""

import os
import platform
import subprocess
import sys

import pytest

from semline.core.model_header import Decoding
from semline.network.spec import BackboneSpec, HeadSpec, NetworkSpec
from semline.network.weights import build_network, save_network

ALLOCATOR = """
import ctypes, sys
from semline.network.allocator import reuse_freed_memory
assert "torch" not in sys.modules

class Statistics(ctypes.Structure):
    _fields_ = [("before", ctypes.c_int * 3), ("mapped", ctypes.c_int), ("after", ctypes.c_int * 6)]

libc = ctypes.CDLL(None)
libc.mallinfo.restype = Statistics

def maps_large_blocks():
    before = libc.mallinfo().mapped
    libc.malloc(2**28)
    return libc.mallinfo().mapped > before

import semline
semline.Detector("model.safetensors")
print(maps_large_blocks())
reuse_freed_memory()
print(maps_large_blocks())
"""

# The variable is set while onnxruntime loads, so that this test never reports to anyone.
TELEMETRY = """
import os, onnxruntime
del os.environ["ORT_DISABLE_TELEMETRY"]
onnxruntime.disable_telemetry_events = lambda: print("disabled")
import semline
semline.Detector()
"""


def printed_by(script):
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
    return subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc's allocator is ever set")
def test_opening_a_torch_model_leaves_the_allocator_alone(tmp_path):
    backbone = BackboneSpec("resnet18", pretrained=False, layers=[0], frozen=[])
    head = HeadSpec("grid", image_size=56, width=8, angles=8, offsets=8)
    network = build_network(NetworkSpec(backbone, head), load_pretrained=False)
    save_network(tmp_path / "model.safetensors", network, Decoding(0.5, 0.5, 0.85, "score"))
    assert printed_by(ALLOCATOR).split() == ["True", "False"]


def test_telemetry_is_turned_off_in_a_program_that_imported_onnxruntime_first():
    assert printed_by(TELEMETRY).split() == ["disabled"]
