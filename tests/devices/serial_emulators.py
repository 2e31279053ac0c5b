"""Devices at the far end of real pseudo-terminals."""

import os
import pty
import select
import struct
import termios
import threading
import time
import tty


class Wire:
    """A port under a lasting name, so that it can be unplugged and plugged in again."""

    def __init__(self, path):
        self.path, self.received = path, []  # each byte, with its time
        self.plug_in()

    def plug_in(self):
        self.far, self.near = pty.openpty()
        tty.setraw(self.near)
        self.path.symlink_to(os.ttyname(self.near))
        self.plugged, self._heard = True, b""
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def unplug(self):
        if self.plugged:
            self.plugged = False
            self._listener.join()
            self.path.unlink()
            os.close(self.far)
            os.close(self.near)

    def send(self, data, gap_s=0):
        for piece in [bytes([byte]) for byte in data] if gap_s else [data]:
            os.write(self.far, piece)
            time.sleep(gap_s)

    @property
    def baud(self):
        speed = termios.tcgetattr(self.near)[4]
        return next(
            n
            for n in (4800, 9600, 19200, 38400, 57600, 115200)
            if getattr(termios, f"B{n}") == speed
        )

    def hear(self, heard):
        """Called with everything so far, after each byte."""

    def _listen(self):
        while self.plugged:
            if select.select([self.far], [], [], 0.01)[0]:
                for byte in os.read(self.far, 100):
                    self.received.append((byte, time.perf_counter()))
                    self._heard += bytes([byte])
                    self.hear(self._heard)


class Echo(Wire):
    flipped_bits = 0

    def hear(self, heard):
        self.send(bytes([heard[-1] ^ self.flipped_bits]))


class Cedrus(Wire):
    """From Cedrus's XID reference. It starts in ASCII mode, and hears only at its own baud rate."""

    own_baud, mode, reset_s = 19200, b"3", 0.0

    def hear(self, heard):
        if self.baud != self.own_baud:
            self.send(b"\xf8")
        elif heard.endswith(b"_c1"):
            self.send(b"_xid" + self.mode, gap_s=0.001)
        elif heard[-3:-1] == b"c1":
            self.mode = heard[-1:] if heard[-4:-3] != b"_" else self.mode
        if heard.endswith(b"e5"):
            self.reset_s = time.perf_counter()

    def packet(self, key, pressed=True, port=0):
        timer_ms = int(1000 * (time.perf_counter() - self.reset_s))
        return b"k" + bytes([key % 8 << 5 | pressed << 4 | port]) + struct.pack("<I", timer_ms)


class Minolta(Wire):
    """An LS-100. `reply()` is its line for a measurement."""

    def reply(self):
        return b"OK00,CcPM    22.03\r\n"

    def hear(self, heard):
        if self.baud == 4800 and heard.endswith(b"MDS,04\r\n"):
            self.send(b"OK00\r\n")
        elif self.baud == 4800 and heard.endswith(b"MES\r\n"):
            self.send(self.reply(), gap_s=0.002)
