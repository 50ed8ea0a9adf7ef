"""The few OpenCL calls that the probe needs, through ctypes."""

import ctypes
from ctypes import byref, c_char_p, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

DEVICE_TYPE_ALL = 0xFFFFFFFF
DRIVER_VERSION = 0x102D
DEVICE_NAME = 0x102B
MEM_READ_WRITE = 1


class CallFailed(Exception):
    def __init__(self, code: int) -> None:
        super().__init__(f"OpenCL error {code}")
        self.code = code


class Device:
    """The first device of the first platform."""

    def __init__(self) -> None:
        self.library = ctypes.CDLL("libOpenCL.so.1")
        platform, self.id = c_void_p(), c_void_p()
        self.call("clGetPlatformIDs", 1, byref(platform), None)
        self.call("clGetDeviceIDs", platform, c_uint64(DEVICE_TYPE_ALL), 1, byref(self.id), None)
        self.context = self.create("clCreateContext", None, 1, byref(self.id), None, None)

    def call(self, name: str, *args: Any) -> None:
        if code := getattr(self.library, name)(*args):
            raise CallFailed(code)

    def create(self, name: str, *args: Any) -> c_void_p:
        function, code = getattr(self.library, name), c_int32()
        function.restype = c_void_p
        handle = c_void_p(function(*args, byref(code)))
        if code.value:
            raise CallFailed(code.value)
        return handle

    def describe(self) -> str:
        def text(key: int) -> str:
            buffer = ctypes.create_string_buffer(256)
            self.call("clGetDeviceInfo", self.id, key, c_size_t(256), buffer, None)
            return buffer.value.decode()

        return f"{text(DEVICE_NAME)}, driver {text(DRIVER_VERSION)}"

    def program(self, stage: str, source: str, options: str) -> c_void_p:
        """Gives the options to the call of that stage."""
        text = c_char_p(source.encode())
        program = self.create("clCreateProgramWithSource", self.context, 1, byref(text), None)
        devices = (c_uint32(1), byref(self.id))
        if stage == "build":
            self.call("clBuildProgram", program, *devices, options.encode(), None, None)
            return program
        compile_options = options.encode() if stage == "compile" else b""
        self.call("clCompileProgram", program, *devices, compile_options, 0, *[None] * 4)
        link_options = options.encode() if stage == "link" else b""
        inputs = (1, byref(program), None, None)
        return self.create("clLinkProgram", self.context, *devices, link_options, *inputs)

    def run(self, program: c_void_p, size: int) -> bytes:
        """Runs the kernel `probe` once, and returns the buffer that is its one argument."""
        kernel = self.create("clCreateKernel", program, b"probe")
        queue = self.create("clCreateCommandQueue", self.context, self.id, c_uint64(0))
        flags, length = c_uint64(MEM_READ_WRITE), c_size_t(size)
        memory = self.create("clCreateBuffer", self.context, flags, length, None)
        self.call("clSetKernelArg", kernel, 0, c_size_t(ctypes.sizeof(memory)), byref(memory))
        one, no_events = byref(c_size_t(1)), (0, None, None)
        self.call("clEnqueueNDRangeKernel", queue, kernel, 1, None, one, None, *no_events)
        result = ctypes.create_string_buffer(size)
        self.call("clEnqueueReadBuffer", queue, memory, 1, c_size_t(0), length, result, *no_events)
        return result.raw
