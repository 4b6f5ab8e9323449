"""Just enough of GStreamer, through ctypes, for appsrc and appsink. PyGObject would copy what it maps."""

import contextlib
import ctypes
import functools
import os
from collections.abc import Iterator
from ctypes import POINTER, Structure, byref, c_char_p, c_int, c_size_t, c_uint, c_uint64, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any

STATE_NULL, STATE_PLAYING = 1, 4
MESSAGE_ERROR = 2
MAP_READ, MAP_CUDA = 1, 1 << 17
PATIENCE = 100_000_000  # nanoseconds between looks for an error


class PipelineError(Exception):
    pass


class _Error(Structure):
    _fields_ = (("domain", c_uint), ("code", c_int), ("message", c_char_p))


class _MapInfo(Structure):
    _fields_ = (("memory", c_void_p), ("flags", c_int), ("data", c_void_p), ("size", c_size_t), ("rest", c_void_p * 9))


class _VideoMeta(Structure):
    """The start of GstVideoMeta."""

    _fields_ = (
        ("meta_and_buffer", c_void_p * 3),
        ("flags_format_id", c_int * 3),
        ("width", c_uint),
        ("height", c_uint),
        ("planes", c_uint),
        ("offset", c_size_t * 4),
        ("stride", c_int * 4),
    )


@functools.cache
def _library(name: str) -> ctypes.CDLL:
    return ctypes.CDLL(f"libgst{name}-1.0.so.0")


def _call(library: str, name: str, *arguments: object, returns: Any = c_void_p) -> Any:
    """Pointers come back as c_void_p, which is false if NULL. Plain ints go in as C ints."""
    function = _library(library)[name]
    function.restype = returns
    result = function(*arguments)
    return c_void_p(result) if returns is c_void_p else result


_core, _app, _video, _cuda = (functools.partial(_call, name) for name in ("reamer", "app", "video", "cuda"))


@functools.cache
def _initialise() -> None:
    """Also finds a plugin that is built in this checkout but not installed."""
    build = Path(os.environ.get("GEODESIC_BUILD", Path(__file__).resolve().parents[1] / "build"))
    os.environ["GST_PLUGIN_PATH"] = os.pathsep.join(filter(None, [str(build / "plugin"), os.getenv("GST_PLUGIN_PATH")]))
    _core("gst_init", None, None)


@dataclass
class Frame:
    address: int
    size: int
    stride: int | None  # of the first plane, if the buffer says


class Pipeline:
    """A gst-launch-1.0 line with an appsink named "sink", and perhaps an appsrc named "source".

    It plays inside a `with` block, in the CUcontext `cuda_context` of that device if one is given.
    """

    def __init__(self, description: str, cuda_context: int | None = None, device: int = 0) -> None:
        _initialise()
        error = POINTER(_Error)()
        self._pipeline = _core("gst_parse_launch", description.encode(), byref(error))
        if error:
            raise PipelineError(error.contents.message.decode())
        self._bus = _core("gst_element_get_bus", self._pipeline)
        self._source = _core("gst_bin_get_by_name", self._pipeline, b"source")
        self._sink = _core("gst_bin_get_by_name", self._pipeline, b"sink")
        if cuda_context:
            self._share(cuda_context, device)

    def _share(self, cuda_context: int, device: int) -> None:
        if not _cuda("gst_cuda_load_library", returns=c_int):
            raise PipelineError("GStreamer cannot load the NVIDIA driver")
        # Never released: GStreamer would try to destroy the context with its wrapper.
        wrapper = _cuda("gst_cuda_context_new_wrapped", c_void_p(cuda_context), device)
        offer = _cuda("gst_context_new_cuda_context", wrapper)
        _core("gst_element_set_context", self._pipeline, offer)
        _core("gst_mini_object_unref", offer)

    def __enter__(self) -> "Pipeline":
        _core("gst_element_set_state", self._pipeline, STATE_PLAYING)
        return self

    def __exit__(self, *_: object) -> None:
        _core("gst_element_set_state", self._pipeline, STATE_NULL)
        for owned in filter(None, (self._source, self._sink, self._bus, self._pipeline)):
            _core("gst_object_unref", owned)

    def push(self, data: bytes) -> None:
        buffer = _core("gst_buffer_new_memdup", data, c_size_t(len(data)))
        _app("gst_app_src_push_buffer", self._source, buffer)

    def _next_sample(self) -> Any:
        while not (sample := _app("gst_app_sink_try_pull_sample", self._sink, c_uint64(PATIENCE))):
            if message := _core("gst_bus_pop_filtered", self._bus, MESSAGE_ERROR):
                error = POINTER(_Error)()
                _core("gst_message_parse_error", message, byref(error), None)
                raise PipelineError(error.contents.message.decode())
            if _app("gst_app_sink_is_eos", self._sink, returns=c_int):
                raise PipelineError("The stream has ended")
        return sample

    @contextlib.contextmanager
    def pull(self, on_device: bool = False) -> Iterator[Frame]:
        """The next frame, whose memory is valid until the block ends."""
        with contextlib.ExitStack() as cleanup:
            sample = self._next_sample()
            cleanup.callback(_core, "gst_mini_object_unref", sample)
            buffer, info = _core("gst_sample_get_buffer", sample), _MapInfo()
            if not _core("gst_buffer_map", buffer, byref(info), MAP_READ | MAP_CUDA * on_device, returns=c_int):
                raise PipelineError("The frame cannot be mapped")
            cleanup.callback(_core, "gst_buffer_unmap", buffer, byref(info))
            meta = _video("gst_buffer_get_video_meta", buffer, returns=POINTER(_VideoMeta))
            yield Frame(info.data, info.size, meta.contents.stride[0] if meta else None)
