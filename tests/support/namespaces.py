import shutil
import subprocess

from support.postgres import missing


def require_namespaces():
    """Linux's `unshare` gives a test a disk or a network of its own."""
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rmn", "true"]).returncode:
        missing("A usable `unshare`")
