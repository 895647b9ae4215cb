"""A throwaway S3 server on loopback: SeaweedFS."""

import json
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import httpx
from support.eventually import eventually
from support.postgres import free_port, missing

KEY, SECRET = "test-key", "test-secret-0123456789"
_PARTS = ("master", "volume", "filer", "s3")


class S3:
    def __init__(self):
        installed = Path(__file__).parents[2] / "build/seaweedfs/bin"
        self._program = shutil.which("weed") or shutil.which("weed", path=installed)
        self._program = self._program or missing("SeaweedFS")
        self._folder = Path(tempfile.mkdtemp(prefix="cueline-s3-"))
        self._ports = {f"{part}.port{grpc}": 0 for part in _PARTS for grpc in ("", ".grpc")}
        for name in self._ports:
            while (port := free_port()) in self._ports.values():
                pass
            self._ports[name] = port
        self._names = count()
        user = {"name": "test", "credentials": [{"accessKey": KEY, "secretKey": SECRET}]}
        identities = {"identities": [user | {"actions": ["Admin", "Read", "Write", "List"]}]}
        (self._folder / "s3.json").write_text(json.dumps(identities))
        self.environment = {
            "AWS_ENDPOINT_URL": self._url("s3"),
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
        }
        self.start()

    def new_location(self):
        return f"s3://media/test-{next(self._names)}"

    def start(self):
        options = {
            **self._ports,
            "dir": self._folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.raftHashicorp": "true",
            "master.electionTimeout": "300ms",
            "master.heartbeatInterval": "100ms",
            "master.volumeSizeLimitMB": 64,
            "volume.max": 32,
            "volume.minFreeSpace": 0,
            "s3": "true",
            "s3.config": self._folder / "s3.json",
            "s3.port.iceberg": 0,
        }
        command = [self._program, "server", *(f"-{k}={v}" for k, v in options.items())]
        with (self._folder / "log").open("ab") as log:
            self.process = subprocess.Popen(command, cwd=self._folder, stdout=log, stderr=log)
        eventually(self._is_ready, timeout=120)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self.stop()
        shutil.rmtree(self._folder)

    def _url(self, part):
        return f"http://127.0.0.1:{self._ports[f'{part}.port']}"

    def _is_ready(self):
        """Writing a file also makes the bucket."""
        assert self.process.poll() is None, (self._folder / "log").read_text()[-2000:]
        try:
            written = httpx.put(f"{self._url('filer')}/buckets/media/ready", content=b"ready")
            return written.is_success and httpx.get(f"{self._url('s3')}/healthz").is_success
        except httpx.TransportError:
            return False
