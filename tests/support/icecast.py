"""A real Icecast on loopback."""

import os
import shutil
import socket
import subprocess
from contextlib import suppress

from support.eventually import eventually
from support.postgres import free_port, missing

PASSWORD = "p@ss word"
_CONFIG = """<icecast>
  <hostname>127.0.0.1</hostname>
  <listen-socket><port>{port}</port><bind-address>127.0.0.1</bind-address></listen-socket>
  <authentication><source-password>{password}</source-password></authentication>
  <paths>
    <webroot>/usr/share/icecast2/web</webroot><adminroot>/usr/share/icecast2/admin</adminroot>
  </paths>
  <logging><accesslog>-</accesslog><errorlog>-</errorlog></logging>
  <security>{security}</security>
</icecast>"""
_NOT_AS_ROOT = "<changeowner><user>nobody</user><group>nogroup</group></changeowner>"


class Icecast:
    def __init__(self, folder):
        if not shutil.which("icecast2"):
            missing("Icecast")
        self.port = free_port()
        self.mount = f"http://127.0.0.1:{self.port}/owl.mp3"
        self._config = folder / "icecast.xml"
        security = "" if os.getuid() else _NOT_AS_ROOT
        self._config.write_text(
            _CONFIG.format(port=self.port, password=PASSWORD, security=security)
        )
        self.start()

    def start(self):
        command = ["icecast2", "-c", self._config]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        eventually(self._answers)

    def kill(self):
        self._process.kill()
        self._process.wait()

    def _answers(self):
        assert self._process.poll() is None, "Icecast did not start"
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False
