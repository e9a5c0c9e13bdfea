"""The line networks as torch modules, and their weights in safetensors and ONNX files."""
