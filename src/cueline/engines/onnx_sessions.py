"""Opens speech models in ONNX Runtime. Only an engine's own process imports this."""

import os
from functools import cache
from pathlib import Path
from typing import Any

# It reports to its makers unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

VERSION: str = onnxruntime.__version__

_FATAL_ONLY = 4


def session(
    graph: Path | bytes, threads: int, *, optimise: bool = True, save_as: Path | None = None
) -> Any:
    _share_memory()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = _FATAL_ONLY
    # No two sentences have one length, so a plan of their memory is never used twice.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.optimized_model_filepath = str(save_as or "")
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


@cache
def _share_memory() -> None:
    """Otherwise each voice keeps, for good, all that its longest sentences needed."""
    processor = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    onnxruntime.create_and_register_allocator(processor, onnxruntime.OrtArenaCfg({}))
