"""From a photo to its lines: `Detector` runs an ONNX or torch model, and decodes its proposals."""
