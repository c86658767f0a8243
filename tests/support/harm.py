"""What a bad file can do to the process that reads it. That process imports this module, so it stays light."""

import os
import signal
import time


def crash(progress):
    os.kill(os.getpid(), signal.SIGKILL)


def hold(size_bytes, progress):
    held = b"1" * size_bytes
    time.sleep(60)
    return len(held)
