"""Files from Hugging Face, which are fetched when a render first needs them."""

from pathlib import Path
from typing import Any

from cueline.engines.faults import NeedsOperator, Unavailable
from cueline.engines.job import Job

_RETRY_SECONDS = 10


def hub_file(repository: str, remote: str, name: str, job: Job) -> Path | None:
    """None if the repository has no such file. `name` is what people call it."""
    return _cached(repository, remote) or _download(repository, remote, name, job)


def _cached(repository: str, remote: str) -> Path | None:
    """Looked for first, so that a file which is here needs no network and no wait."""
    from huggingface_hub import constants

    snapshots = Path(constants.HF_HUB_CACHE, f"models--{repository.replace('/', '--')}/snapshots")
    return next(filter(Path.is_file, snapshots.glob(f"*/{remote}")), None)


def _download(repository: str, remote: str, name: str, job: Job) -> Path | None:
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})

        def update(self, n: float = 1) -> None:
            self.n += n
            job.downloading(name, self.n / self.total if self.total else None)

    try:
        # A download retries for half a minute before it admits that there is no network.
        get_hf_file_metadata(hf_hub_url(repository, remote))
        job.downloading(name, 0)
        return Path(hf_hub_download(repository, remote, tqdm_class=Bar))
    except errors.RemoteEntryNotFoundError:
        return None
    except (httpx.HTTPError, errors.LocalEntryNotFoundError, errors.OfflineModeIsEnabled):
        raise Unavailable(
            f"cannot download {name} from huggingface.co/{repository}; check the network and the "
            "voice's name, or put its files in the engine's `folder`",
            retry_after=_RETRY_SECONDS,
        ) from None
    except OSError as error:
        raise NeedsOperator(f"cannot save {name}: {error.strerror or error}") from None
