"""On Windows `st_ctime` is when a file was created. Its last change has to be asked for."""

import os
import sys

if sys.platform == "win32":
    import ctypes
    import msvcrt

    _information = ctypes.WinDLL("kernel32").GetFileInformationByHandleEx
    _information.argtypes = [ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p, ctypes.c_uint32]
    _FILE_BASIC_INFO = 0
    _TICKS_BEFORE_1970 = 116_444_736_000_000_000  # of 100 ns, from 1601

    def changed_at(path: str, status: os.stat_result) -> int:
        """In nanoseconds; 0 if the file system does not say."""
        times = (ctypes.c_int64 * 5)()  # created, read, written, changed; then the attributes
        try:
            file = os.open(path, os.O_RDONLY)
        except OSError:
            return 0
        try:
            _information(msvcrt.get_osfhandle(file), _FILE_BASIC_INFO, times, ctypes.sizeof(times))
        finally:
            os.close(file)
        return max(int(times[3]) - _TICKS_BEFORE_1970, 0) * 100

else:

    def changed_at(path: str, status: os.stat_result) -> int:
        return status.st_ctime_ns
