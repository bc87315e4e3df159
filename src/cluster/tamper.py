"""Real faults in a test host's disk, files and memory. The hosts script beside it runs this."""

import errno
import glob
import os
import signal
import struct
import subprocess
import sys
import time

MB = 1 << 20


def mount(folder, seconds_per_mb, lies):
    """Puts a FUSE file system over the folder. Only reads that pass the page cache reach it.

    For as long as there is a file FOLDER.away, every call fails.
    """
    from fusepy import FUSE, Operations

    behind = folder + ".behind"
    os.makedirs(behind, exist_ok=True)

    def passed_on(call):
        return lambda _, path, *rest: call(behind + path, *rest)

    class Disk(Operations):
        mkdir, rmdir, unlink = passed_on(os.mkdir), passed_on(os.rmdir), passed_on(os.unlink)
        chmod, chown = passed_on(os.chmod), passed_on(os.chown)
        readdir = passed_on(lambda path, _: os.listdir(path))
        truncate = passed_on(lambda path, size, _=None: os.truncate(path, size))
        open = passed_on(lambda path, flags: os.open(path, flags & ~os.O_DIRECT))
        create = passed_on(lambda path, mode: os.open(path, os.O_RDWR | os.O_CREAT, mode))

        def __call__(self, operation, *arguments):
            if os.path.exists(folder + ".away"):
                raise OSError(errno.EIO, "away")
            return super().__call__(operation, *arguments)

        def getattr(self, path, _=None):
            found = os.lstat(behind + path)
            return {key: getattr(found, key) for key in ("st_mode", "st_size", "st_nlink", "st_uid", "st_gid")}

        def statfs(self, _):
            found = os.statvfs(behind)
            return {key: getattr(found, key) for key in ("f_bsize", "f_frsize", "f_blocks", "f_bfree", "f_bavail")}

        def rename(self, old, new):
            os.rename(behind + old, behind + new)

        def release(self, _, file):
            os.close(file)

        def write(self, _, data, offset, file):
            time.sleep(seconds_per_mb * len(data) / MB)
            return os.pwrite(file, data, offset)

        def read(self, _, size, offset, file):
            time.sleep(seconds_per_mb * size / MB)
            data = bytearray(os.pread(file, size, offset))
            if lies and offset <= 3 * MB < offset + len(data):
                data[3 * MB - offset] ^= 1
            return bytes(data)

    # Under the name of the device behind it, it passes for that same disk.
    device = subprocess.check_output(["findmnt", "-nvo", "SOURCE", "-T", behind], text=True).split()[-1]
    FUSE(Disk(), folder, fsname=device, foreground=True, nothreads=True, kernel_cache=True, big_writes=True, nonempty=True)


def flip(file, offset):
    os.pwrite(file, bytes([os.pread(file, 1, offset)[0] ^ 16]), offset)


def flip_in_shuffle_file(folder):
    while not (found := glob.glob(folder + "/**/shuffle_*.data", recursive=True)):
        time.sleep(0.005)
    flip(os.open(found[0], os.O_RDWR), 100_000)


def flip_in_memory(pid):
    """Flips a bit wherever a sample of the heap holds the test's pattern: words in equal, odd steps."""
    os.kill(pid, signal.SIGSTOP)
    try:
        memory = os.open(f"/proc/{pid}/mem", os.O_RDWR)
        with open(f"/proc/{pid}/maps") as maps:
            for fields in map(str.split, maps):
                start, end = (int(bound, 16) for bound in fields[0].split("-"))
                for at in range(start, end, 16 * MB) if fields[1] == "rw-p" and len(fields) == 5 else ():
                    words = struct.unpack("8Q", os.pread(memory, 64, at))
                    steps = {(after - before) % 2**64 for before, after in zip(words, words[1:])}
                    if len(steps) == 1 and min(steps) % 2 == 1 and min(steps) > 2**40:
                        flip(memory, at)
    finally:
        os.kill(pid, signal.SIGCONT)


kind, target = sys.argv[1:3]
if kind == "slow-disk":
    mount(target, 1 / float(sys.argv[3]), lies=False)
elif kind == "lying-disk":
    mount(target, 0, lies=True)
elif kind == "shuffle-bit":
    flip_in_shuffle_file(target)
else:
    flip_in_memory(int(target))
